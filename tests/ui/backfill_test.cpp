#include "history/history.h"
#include "support/project.h"
#include "ui/backfill/batch_tools.h"
#include "ui/backfill/plan_dialog.h"
#include "ui/backfill/run_bar.h"
#include "ui/calendar/calendar_panel.h"
#include "ui/calendar/calendar_view.h"
#include "ui/editor/sql_view.h"
#include "ui/runs/log_table.h"
#include "ui/runs/runs_panel.h"
#include "ui/support/backfilling.h"
#include "ui/theme/item_list.h"

#include <QApplication>
#include <QClipboard>
#include <fmt/format.h>

namespace daybook {
namespace {

using test::Engine;

const std::string salesNode = "model.shop.sales";

/// The shop on 11 October, with two rows a day for the 1st to the 5th, and the window's lower half.
struct Shop {
    explicit Shop(Engine engine = Engine::Sqlite) : warehouse(engine) {
        warehouse.execute("create table orders (id integer, product text, sold_at timestamp)");
        sell(1, 5);
        project.source("orders");
        project.model("stg_sales", "select * from {{ source('raw', 'orders') }}");
        project.write("models/schema.yml",
                      "models:\n  - name: stg_sales\n    config:\n      event_time: sold_at\n");
        microbatch("sales", "select * from {{ ref('stg_sales') }}");
    }

    void microbatch(const std::string& name, const std::string& select) const {
        project.model(name, test::microbatchCall("sold_at", "lookback=4") + select);
    }

    void sell(int first, int last) const {
        for (int day = first; day <= last; ++day)
            warehouse.execute(
                fmt::format("insert into orders values ({0}1, '抹茶', '2024-10-{0:02} 01:00:00'), "
                            "({0}2, '大福', '2024-10-{0:02} 08:00:00')",
                            day));
    }

    void open() {
        QVBoxLayout* column = flushColumn(&window);
        for (QWidget* part : std::initializer_list<QWidget*>{bar = new RunBar(tools),
                             new CalendarPanel(tools), runs = new RunsPanel(tools)})
            column->addWidget(part, 1);
        view = test::child<CalendarView>(&window);
        window.resize(1130, 640);
        window.show();
        window.activateWindow();
        const Workspace workspace = project.open();
        bridge.open(workspace.manifest->options, workspace.fixedNow);
        bridge.reload();
        bridge.setCurrentModel(salesNode);
        test::waitUntilIdle(tools);
    }

    /// Does something that leads to a run, and waits for the run and the counts after it.
    void runBy(const std::function<void()>& act) {
        tools.runs.dismissReport();
        act();
        test::waitUntil([&] { return tools.runs.report().has_value(); }, "the run");
        test::waitUntilIdle(tools);
    }

    const ShownCalendar& calendar() const { return *tools.calendars.current(); }
    QString list(const BatchSet& batches) const { return toQt(batchListText(batches, calendar().timeline)); }

    void clickDay(int day) const {
        QTest::mouseClick(view, Qt::LeftButton, {},
                          view->rectOf(calendar(), calendar().range.first + day - 1).center());
        view->setFocus();
    }

    PlanDialog* planDialog() const {
        const auto shown = [&] { return qobject_cast<PlanDialog*>(QApplication::activeModalWidget()); };
        test::waitUntil([&] { return shown() != nullptr; }, "the plan");
        return shown();
    }

    void missTheSixth() const {
        project.run();
        sell(6, 11);
        project.run();
    }

    test::TestWarehouse warehouse;
    test::TestProject project{warehouse};
    Bridge bridge;
    BatchTools tools{bridge, &window};
    QWidget window;
    RunBar* bar = nullptr;
    RunsPanel* runs = nullptr;
    CalendarView* view = nullptr;
};

} // namespace

class BackfillTest : public QObject {
    Q_OBJECT
private slots:
    void theMissedDayIsFilledByTwoClicks_data() {
        QTest::addColumn<bool>("postgres");
        QTest::newRow("sqlite") << false;
        QTest::newRow("postgres") << true;
    }

    void theMissedDayIsFilledByTwoClicks() {
        QFETCH(bool, postgres);
        Shop shop(postgres ? Engine::Postgres : Engine::Sqlite);
        shop.open();
        const auto run = [&] { shop.tools.runs.start({.selection = {{"+sales"}}}); };
        shop.runBy(run);
        QCOMPARE(shop.warehouse.count("sales"), 10);
        shop.sell(6, 11);
        shop.runBy(run);
        QCOMPARE(shop.warehouse.count("sales"), 20);
        QCOMPARE(shop.list(shop.calendar().inState(State::Missing)), "2024-10-06");

        shop.clickDay(6);
        QCOMPARE(shop.tools.actions.backfill->text(), "Backfill 1 day on dev");
        QCOMPARE(shop.warehouse.count("sales"), 20);
        shop.runBy([&] { test::click(&shop.window, "Backfill 6 Oct"); });
        QCOMPARE(shop.warehouse.count("sales"), 22);
        QCOMPARE(shop.list(shop.calendar().inState(State::Filled)), "2024-10-01..2024-10-11");
        QCOMPARE(shop.bar->message(), "Backfilled 1 day with 2 rows");
        QVERIFY(!shop.tools.actions.backfill->isEnabled());
        QTRY_VERIFY(test::child<SqlView>(shop.runs)->text().contains("2024-10-06"));
    }

    void replacingRowsAsksOnceWithTheCount() {
        Shop shop;
        shop.microbatch("copy", "select * from {{ ref('sales') }}");
        shop.missTheSixth();
        shop.open();
        shop.warehouse.execute("update orders set product = '団子'");
        shop.clickDay(2);
        QTest::keyClick(shop.view, Qt::Key_Return, Qt::ControlModifier);
        const QString text = test::visibleText(shop.planDialog());
        QVERIFY2(text.contains("[2024-10-02 00:00, 2024-10-03 00:00) UTC") &&
                     text.contains("going by earlier runs"),
                 qPrintable(text));
        test::click(shop.planDialog(), "Cancel");
        QVERIFY(!shop.tools.runs.busy() && !shop.tools.runs.report());

        test::click(&shop.window, "Backfill 2 Oct");
        PlanDialog* dialog = shop.planDialog();
        QVERIFY(test::findButton(dialog, "Replace 2 rows"));
        test::click(dialog, "Downstream");
        QTRY_VERIFY(test::findButton(dialog, "Replace 4 rows"));
        QVERIFY(dialog->plan().daybookCommands.starts_with(
            "daybook-cli backfill -s sales+ --batches 2024-10-02 --target dev"));
        QVERIFY(toQt(dialog->plan().dbtCommands)
                    .contains("\ndbt run -s copy --event-time-start 2024-10-02 --event-time-end 2024-10-03"));
        shop.runBy([&] { test::click(dialog, "Replace 4 rows"); });
        QCOMPARE(shop.warehouse.number("select count(*) from copy where product = '団子'"), 2);
    }

    void fillAllMissingGoesInGraphOrder() {
        Shop shop;
        shop.microbatch("copy", "select * from {{ ref('sales') }}");
        shop.missTheSixth();
        shop.open();
        shop.tools.actions.fillAll->trigger();
        shop.runBy([&] { test::click(shop.planDialog(), "Backfill"); });
        QCOMPARE(shop.warehouse.count("copy"), 22);
        QVERIFY(shop.tools.gapsIn(true).empty());
    }

    void aHeldDayWaitsForOneConfirmation() {
        Shop shop;
        shop.project.run();
        shop.warehouse.execute("delete from orders where id in (31, 32)");
        shop.open();
        shop.clickDay(3);
        test::click(&shop.window, "Backfill 3 Oct");
        shop.runBy([&] { test::click(shop.planDialog(), "Replace 2 rows"); });
        QCOMPARE(shop.warehouse.count("sales"), 10);
        QCOMPARE(shop.list(shop.calendar().failed), "2024-10-03");
        QVERIFY(!test::findButton(shop.bar, "Retry"));

        test::answerNextDialog("Delete and backfill");
        test::click(shop.bar, "Review held");
        test::waitUntilIdle(shop.tools);
        QCOMPARE(shop.warehouse.count("sales"), 8);
        QVERIFY(shop.calendar().failed.empty());
    }

    void aFailureLeadsToItsLogItsLineAndRetry() {
        Shop shop(Engine::Postgres);
        shop.missTheSixth();
        shop.warehouse.execute("create table switch as select 0 as divisor");
        shop.microbatch("sales",
                        "select * from {{ ref('stg_sales') }}\nwhere id / (select divisor from switch) > 0");
        shop.open();
        shop.clickDay(6);
        shop.runBy([&] { test::click(&shop.window, "Backfill 6 Oct"); });
        QVERIFY2(shop.bar->message().contains("division by zero"), qPrintable(shop.bar->message()));

        auto* table = test::child<LogTable>(shop.runs);
        test::click(&shop.window, "Wrote 0 rows");
        QTRY_VERIFY(table->currentRow() && table->currentRow()->outcome() == Outcome::Succeeded &&
                    rowName(*table->currentRow()) == "2024-10-06");
        test::click(&shop.window, "Failed, just now");
        QTRY_VERIFY(test::child<SqlView>(shop.runs)->text().contains("-- Error: "));
        std::string opened;
        connect(&shop.bridge, &Bridge::fileRequested, &shop.window,
                [&](const std::string& file) { opened = file; });
        test::click(shop.runs, "Open the file");
        QCOMPARE(opened, "models/sales.sql");

        shop.warehouse.execute("update switch set divisor = 1");
        test::click(shop.bar, "Retry");
        QTRY_COMPARE(shop.warehouse.count("sales"), 22);
    }

    void stopEndsTheRunAndDropsTheQueue() {
        Shop shop;
        shop.missTheSixth();
        shop.microbatch("sales", "select * from {{ ref('stg_sales') }} where id > (with recursive n(i) as "
                                 "(select 1 union all select i + 1 from n) select count(*) from n)");
        shop.open();
        shop.clickDay(6);
        test::click(&shop.window, "Backfill 6 Oct");
        QTRY_COMPARE(shop.list(shop.calendar().running), "2024-10-06");
        shop.clickDay(2);
        test::click(&shop.window, "Backfill 2 Oct");
        test::click(shop.planDialog(), "Replace 2 rows");
        QCOMPARE(shop.list(shop.calendar().queued), "2024-10-02");
        QVERIFY(shop.bar->message().contains("1 run queued"));

        shop.runBy([&] { test::click(shop.bar, "Stop"); });
        QCOMPARE(shop.tools.runs.report()->summary->outcome, Outcome::Cancelled);
        QCOMPARE(shop.warehouse.count("sales"), 20);
        QVERIFY(shop.calendar().queued.empty() && shop.calendar().running.empty());
        QCOMPARE(test::must(test::must(History::open(shop.bridge.workspace()->historyPath())).runs()).size(),
                 3U);
    }

    void aRunFromElsewhereAndF5BothBringTheCalendarUpToDate() {
        Shop shop;
        shop.missTheSixth();
        shop.open();
        shop.project.run({.command = Command::Backfill, .states = {.missing = true}});
        QTRY_VERIFY(shop.calendar().gaps.empty());
        QTRY_COMPARE(test::child<ItemList>(shop.runs)->items().size(), 3U);
        test::waitUntilIdle(shop.tools);

        shop.warehouse.execute("delete from sales where id in (21, 22)");
        shop.clickDay(1);
        QTest::keyClick(shop.view, Qt::Key_F5);
        QTRY_COMPARE(shop.list(shop.calendar().gaps), "2024-10-02");
    }

    void aWarehouseThatIsDownLeavesTheCachedCalendarWithItsAge() {
        Shop shop;
        shop.missTheSixth();
        test::must(countStatus(shop.project.open()));
        shop.project.write("broken.db", std::string(4096, 'x'));
        shop.project.write(
            "profiles.yml",
            "shop:\n  target: dev\n  outputs:\n    dev: {type: sqlite, path: broken.db, schema: main}\n");
        shop.open();
        QCOMPARE(shop.list(shop.calendar().gaps), "2024-10-06");
        const QString text = test::visibleText(&shop.window);
        QVERIFY2(text.contains("not a database") && text.contains("Counted just now"), qPrintable(text));
    }

    void runsAreSearchedCopiedSavedAndPruned() {
        Shop shop;
        shop.missTheSixth();
        shop.project.run({.command = Command::Backfill, .states = {.missing = true}});
        shop.open();
        const auto& listed = test::child<ItemList>(shop.runs)->items();
        QTRY_COMPARE(listed.size(), 3U);
        QTest::keyClicks(test::child(shop.runs, "runSearch"), "--missing");
        QTRY_COMPARE(listed.size(), 1U);

        test::click(shop.runs, "Copy log");
        QTRY_VERIFY(
            QApplication::clipboard()->text().contains("-- 2024-10-06: succeeded, 0 deleted, 2 inserted"));
        shop.runs->saveLog(shop.project.folder().path("run.log"));
        QTRY_VERIFY(std::filesystem::exists(shop.project.folder().path("run.log")));
        QCOMPARE(toQt(shop.project.folder().read("run.log")), QApplication::clipboard()->text());

        test::click(shop.runs, "Problems");
        test::click(shop.runs, "Show all runs");
        test::answerNextDialog("All");
        test::click(shop.runs, "Prune");
        QTRY_VERIFY(test::visibleText(shop.runs).contains("No runs yet"));
        QCOMPARE(shop.calendar().cell(shop.calendar().range.first).lastAttempt, Outcome::Succeeded);
    }

    void timeLeftFollowsThePace() {
        using std::chrono::seconds;
        RunProgress progress;
        const Instant start{seconds(100)};
        progress.apply(
            RunStarted{{{salesNode, "sales", "microbatch", Timeline(), BatchSet({1, 10})}}, start});
        QCOMPARE(progress.timeLeft(start + seconds(1), seconds(5)), seconds(4));
        progress.apply(StepStarted{1, salesNode, BatchSet({1, 3})});
        progress.apply(
            StepFinished{.step = 1, .node = salesNode, .attempts = {{1}, {2}}, .at = start + seconds(4)});
        QCOMPARE(progress.byNode().at(salesNode).queued, BatchSet({3, 10}));
        QCOMPARE(progress.timeLeft(start + seconds(5), seconds(5)), seconds(15));
    }
};

} // namespace daybook

DAYBOOK_UI_TEST(daybook::BackfillTest)
#include "backfill_test.moc"
