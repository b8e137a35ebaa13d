#include "support/five_days.h"
#include "ui/support/backfilling.h"

namespace daybook::test {

class OverwriteTest : public QObject {
    Q_OBJECT
private slots:
    void theDemosThreeModesAreBackfilledByClicking() {
        MainWindow window;
        showWindow(window);
        window.parts().projects.setFixedNow(utc("2024-10-11 09:00:00"));
        window.parts().projects.openDemo();
        const Calendars& calendars = window.parts().tools.calendars;
        waitUntil([&] { return calendars.current() != nullptr; }, "the demo");
        for (const char* name : {"orders_by_shop", "orders_by_product", "orders_by_hour"}) {
            chooseModel(window, name);
            const Workspace& workspace = *window.parts().bridge.workspace();
            const auto connection = must(workspace.connect(Access::Write, {}));
            const std::string table =
                workspace.dialect().render(window.parts().bridge.currentNode()->relation);
            const auto content = [&] {
                return must(query(*connection, "select * from " + table + " order by 1, 2")).rows;
            };
            const auto whole = content();
            must(query(*connection,
                       "delete from " + table + " where sales_date in ('2024-10-02', '2024-10-04')"));
            QVERIFY(content().size() < whole.size());

            click(&window, "Count again");
            waitUntilIdle(window);
            fill(&window, "batchList", "2024-10-02,2024-10-04");
            VERIFY_SAYS(runBy(window, [&] { click(&window, "Backfill 2 days"); }), "Backfilled 2 days");
            QVERIFY2(content() == whole, name);
        }
    }

    void aListedPartitionIsEmptiedOnlyAfterReview_data() {
        QTest::addColumn<QString>("config");
        QTest::newRow("days") << R"({'field': 'ts', 'data_type': 'datetime'}, partitions=["'2024-10-03'"])";
        QTest::newRow("integers")
            << "{'field': 'id', 'data_type': 'int64', 'range': {'start': 0, 'end': 99, 'interval': 10}}, partitions=[30]";
    }

    void aListedPartitionIsEmptiedOnlyAfterReview() {
        QFETCH(QString, config);
        ProjectWindow shop(Engine::Sqlite);
        addFiveDays(shop.warehouse, shop.project);
        shop.project.model(
            "m",
            "{{ config(materialized='incremental', incremental_strategy='insert_overwrite', partition_by=" +
                config.toStdString() +
                ") }}\nselect * from {{ source('raw', 't') }} {% if is_incremental() %} where id < 0 {% endif %}");
        shop.project.run();
        shop.open();
        VERIFY_SAYS(runBy(*shop.window, [&] { click(shop.window.get(), "Run"); }), "1 held");
        QCOMPARE(shop.warehouse.count("m"), 10);
        bool closed = false;
        onNextDialog([&](QDialog* dialog) {
            QTest::keyClick(dialog->focusWidget(), Qt::Key_Return);
            closed = !dialog->isVisible();
        });
        click(shop.window.get(), "Review held");
        QTRY_VERIFY(closed);
        waitUntilIdle(*shop.window);
        QCOMPARE(shop.warehouse.count("m"), 10);
        answerNextDialog("Delete and run again");
        VERIFY_SAYS(runBy(*shop.window, [&] { click(shop.window.get(), "Review held"); }), "1 succeeded");
        QCOMPARE(shop.warehouse.count("m"), 8);
    }

    void aModelThatNamesNoVarsOffersThoseThatItReads() {
        ProjectWindow shop(Engine::Postgres);
        shop.warehouse.execute(
            "create table t as select date '2024-10-01' + n as day from generate_series(0, 4) n");
        shop.project.source("t");
        shop.project.model(
            "m",
            "{{ config(materialized='incremental', incremental_strategy='insert_overwrite',\n"
            "    partition_by={'field': 'day', 'data_type': 'date'}) }}\n"
            "select * from {{ source('raw', 't') }}\n"
            "where day between '{{ var('since', '2024-10-01') }}' and '{{ var('until', '2024-10-02') }}'\n");
        shop.project.run();
        shop.open();
        QDialog* plan = planBatches(*shop.window, "2024-10-04");
        VERIFY_SHOWS(plan, "It reads these vars: since, until.");
        click(plan, "Cancel");

        click(shop.window.get(), "Choose the vars");
        choose(shop.window.get(), "daybook_start_var", "since");
        QTRY_VERIFY(!findButton(shop.window.get(), "Choose the vars"));
        choose(shop.window.get(), "daybook_last_var", "until");
        QTRY_VERIFY(shop.code()->text().contains("'daybook_last_var': 'until'"));
        press(Qt::Key_S, Qt::ControlModifier);
        QTRY_VERIFY(!shop.parts().editors->current()->modified());
        VERIFY_SAYS(backfillBatches(*shop.window, "2024-10-04"), "Backfilled 1 day with 1 row");
        QCOMPARE(shop.warehouse.count("m"), 3);
    }
};

} // namespace daybook::test

DAYBOOK_UI_TEST(daybook::test::OverwriteTest)

#include "overwrite_test.moc"
