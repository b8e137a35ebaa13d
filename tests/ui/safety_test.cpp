#include "base/text.h"
#include "support/five_days.h"
#include "ui/runs/log_table.h"
#include "ui/support/backfilling.h"

#include "ui/calendar/calendar_panel.h"
#include <fmt/format.h>

namespace daybook::test {
namespace {

constexpr const char* copyOfT = "select id, ts, abs(v) as v from $t";
constexpr const char* keyed = "unique_key='id'";
constexpr const char* allDays = "2024-10-01..2024-10-05";

/// The source of `addFiveDays`, whose model is `m`.
struct Days : ProjectWindow {
    explicit Days(Engine engine) : ProjectWindow(engine) {
        addFiveDays(warehouse, project);
        sql("create view undated as select * from t");
        project.source("undated");
    }

    void model(std::string_view select = copyOfT, std::string_view config = keyed,
               std::string_view name = "m") const {
        project.model(name, modelOfFiveDays(select, config));
    }

    void build(std::string_view select = copyOfT, std::string_view config = keyed) {
        model(select, config);
        project.run();
        open();
    }

    void sql(std::string_view statements) const { warehouse.execute(statements); }
    std::int64_t rows(std::string_view where = "true", std::string_view table = "m") const {
        return warehouse.number(fmt::format("select count(*) from {} where {}", table, where));
    }
    std::int64_t sleepers() const {
        return warehouse.number(
            "select count(*) from pg_stat_activity where datname = current_database() and wait_event = 'PgSleep'");
    }

    QString backfill(const QString& list) const { return backfillBatches(*window, list); }
    QString runByClicking(const QString& button, const QString& answer = {}) const {
        if (!answer.isEmpty())
            answerNextDialog(answer);
        return runBy(*window, [&] { click(window.get(), button); });
    }
    QString rebuild(const QString& answer) const {
        answerNextDialog(answer);
        return runBy(*window, [&] { chooseMenuItem(*window, "Rebuild in Full"); });
    }
    QWidget* details() const { return child(child<CalendarPanel>(window.get()), "batchDetails"); }
};

} // namespace

/// Each way in which dbt loses or doubles rows, tried in the window.
class SafetyTest : public QObject {
    Q_OBJECT

    static void onEachWarehouse() {
        QTest::addColumn<Engine>("engine");
        for (const Engine engine : allEngines)
            QTest::newRow(engineName(engine).c_str()) << engine;
    }

private slots:
    void aDayIsRunAgain_data() { onEachWarehouse(); }
    void aDayIsRunAgain() {
        struct Case {
            const char* name;
            const char* select;
            const char* config;
            const char* change;
            const char* bar;
            std::int64_t rows;
        };
        static constexpr Case cases[] = {
            {"keyless", copyOfT, "", "", "Backfilled 1 day with 2 rows", 10},
            {"aliased", "select e.* from $t as e join $t on t.id = e.id", keyed, "", "with 2 rows", 10},
            {"unfiltered", "select * from {{ source('raw', 'undated') }}", "", "", "with 2 rows", 10},
            {"null_key", "select nullif(id, 31) as id, ts from $t", keyed, "", "with 2 rows", 10},
            {"deleted", copyOfT, keyed, "delete from t where id = 31", "with 1 row", 9},
            {"moved", copyOfT, keyed, "update t set ts = '2024-10-03 06:00:00' where id = 21", "with 2 rows",
             9},
            {"null_time", "select id, case when v = 0 then ts end as ts from $t", keyed,
             "update t set v = 1 where id = 32", "1 row with a NULL", 10},
            {"expired", copyOfT, keyed, "delete from t where ts < '2024-10-04'", "would empty a window", 10}};
        QFETCH(Engine, engine);
        Days days(engine);
        for (const Case& each : cases)
            days.model(each.select, each.config, each.name);
        days.open();
        VERIFY_SAYS(runBy(*days.window, [&] { chooseMenuItem(*days.window, "Run the Project"); }),
                    "8 succeeded");
        for (const Case& each : cases) { // each change stays for the cases after it
            if (*each.change != '\0')
                days.sql(each.change);
            chooseModel(*days.window, each.name);
            VERIFY_SAYS(days.backfill("2024-10-03"), each.bar);
            QVERIFY2(days.rows("true", each.name) == each.rows, each.name);
        }
        days.runByClicking("Review held", "Delete and backfill");
        QCOMPARE(days.rows("true", "expired"), 8);
    }

    void rowsOutsideTheWindowAreShownWithTheWayOut() {
        Days days(Engine::Postgres);
        days.model("select id, ts + interval '12 hours' as ts from $t");
        days.open();
        VERIFY_SAYS(days.backfill("2024-10-03"), "1 row outside the window of 2024-10-03");
        VERIFY_SHOWS(days.details(), "id=32, ts=2024-10-04 00:00:00");
        click(days.details(), "Set daybook_replace_by");
        QTRY_COMPARE(days.window->focusWidget()->objectName(), "daybook_replace_by");
    }

    void aRebuildOfOneDayIsHeld_data() { onEachWarehouse(); }
    void aRebuildOfOneDayIsHeld() {
        QFETCH(Engine, engine);
        Days days(engine);
        days.build();
        fill(days.window.get(), "batchList", "2024-10-03");
        VERIFY_SAYS(days.rebuild("Only the selection"), "would drop the 8 rows");
        QCOMPARE(days.rows(), 10);
        days.runByClicking("Review held", "Delete and rebuild");
        QCOMPARE(days.rows(), 2);
    }

    void aFailedRebuildIsResumedInAnotherSitting_data() { onEachWarehouse(); }
    void aFailedRebuildIsResumedInAnotherSitting() {
        QFETCH(Engine, engine);
        Days days(engine);
        days.build();
        days.sql("create view outside as select * from m; update t set v = 1");
        poisonRow(days.warehouse, 31);
        VERIFY_SAYS(days.rebuild("Rebuild"), "1 failed");
        QCOMPARE(days.rows("v = 0", "outside"), 10);

        days.sql("update t set v = 1");
        days.open();
        VERIFY_SHOWS(days.window.get(), "of 5 days built aside");
        fill(days.window.get(), "batchList", "2024-10-01");
        VERIFY_SHOWS(days.details(), "Built 2 rows aside");
        VERIFY_SAYS(days.runByClicking("Resume it"), "1 succeeded");
        QCOMPARE(days.rows("v = 1", "outside"), 10);
        QVERIFY(!findButton(days.window.get(), "Resume it"));
    }

    void aModelThatForbidsRebuildsSaysSo() {
        Days days(Engine::Sqlite);
        days.build(copyOfT, "full_refresh=false");
        QString said;
        onNextDialog([&](QDialog* dialog) {
            said = visibleText(dialog);
            dialog->reject();
        });
        chooseMenuItem(*days.window, "Rebuild in Full");
        QTRY_VERIFY(said.contains("m cannot be rebuilt"));
    }

    void aFailedDayIsRetriedAfterOtherRuns() {
        Days days(Engine::Postgres);
        days.build();
        poisonRow(days.warehouse, 31);
        VERIFY_SAYS(days.backfill(allDays), "4 succeeded, 1 failed");
        days.sql("update t set v = 1");
        QCOMPARE(days.project.cli({"run"}).exitCode, 0);
        runBy(*days.window, [&] { chooseMenuItem(*days.window, "Retry All"); });
        QCOMPARE(days.rows("v = 1"), 6);
        QCOMPARE(days.rows("v = 1 and id in (31, 32)"), 2);
    }

    void childrenAreWidenedAndWaitForAHeldHour_data() { onEachWarehouse(); }
    void childrenAreWidenedAndWaitForAHeldHour() {
        QFETCH(Engine, engine);
        Days days(engine);
        days.model(copyOfT, "batch_size='hour'");
        days.model("select * from {{ ref('m') }}", "", "daily");
        days.model("select * from {{ ref('daily') }}", "batch_size='month'", "monthly");
        days.project.run();
        days.open();
        days.sql("update t set v = 1; delete from t where id = 22");
        chooseModel(*days.window, "m");
        QDialog* plan = planBatches(*days.window, "2024-10-02T12,2024-10-04T00");
        click(plan, "Downstream");
        VERIFY_SHOWS(plan, "Widened to whole days: 2024-10-02,2024-10-04.");
        VERIFY_SHOWS(plan, "Widened to whole months: 2024-10.");
        VERIFY_SAYS(runBy(*days.window, [&] { acceptPlan(plan); }), "1 held");
        QCOMPARE(days.rows("v = 1", "daily"), 1);
        QCOMPARE(days.rows("v = 1", "monthly"), 0);

        days.runByClicking("Review held", "Delete and backfill");
        QCOMPARE(days.rows("true", "daily"), 9);
        QCOMPARE(days.rows("true", "monthly"), 10); // its own loss of a row has yet to be agreed to
        days.runByClicking("Review held", "Delete and backfill");
        QCOMPARE(days.rows("v = 1", "monthly"), 1);
    }

    void anIgnoredColumnIsNamedWithItsRemedy_data() { onEachWarehouse(); }
    void anIgnoredColumnIsNamedWithItsRemedy() {
        QFETCH(Engine, engine);
        Days days(engine);
        days.model();
        days.project.run();
        days.sql("delete from m where id in (31, 32)");
        days.model("select id, ts, abs(v) as v, 7 as extra from $t");
        days.open();
        VERIFY_SAYS(days.runByClicking("Run"), "no column extra");

        fill(days.window.get(), "batchList", "2024-10-03");
        answerNextDialog("Use append_new_columns"); // though the day holds no rows, the plan opens
        click(days.details(), "Backfill 3 Oct");
        QTRY_VERIFY(days.code()->text().contains("on_schema_change='append_new_columns'"));
        days.settle();
        days.runByClicking("Backfill 1 day", "Save and continue");
        QCOMPARE(days.rows("extra = 7"), 2);
    }

    void aTableWithoutTheTimeColumnIsRebuiltFromItsError() {
        Days days(Engine::Sqlite);
        days.sql("create table m as select id, v from t");
        days.model(copyOfT, "on_schema_change='append_new_columns'");
        days.open();
        VERIFY_SAYS(days.runByClicking("Run"), "no column 'ts'");
        fill(days.window.get(), "batchList", "2024-10-05");
        days.runByClicking("Rebuild in full…", "Rebuild");
        QCOMPARE(days.rows("ts is not null"), 10);
    }

    void daysAreCutInTheModelsZone() {
        Days days(Engine::Postgres);
        days.sql(
            "create table hours as select generate_series(timestamptz '2024-03-07 00:00+00', '2024-03-14 00:00+00', '1 hour') as ts");
        days.sql(fmt::format("alter database {} set timezone = 'Asia/Tokyo'",
                             days.warehouse.rows("select current_database()").at(0)));
        days.project.source("hours", "ts");
        days.model("select ts::date as ts, count(*) as n from {{ source('raw', 'hours') }} group by 1",
                   "begin='2024-03-01'");
        days.open();
        VERIFY_SAYS(days.backfill("2024-03-09..2024-03-11"), "3 failed");
        click(days.details(), "Set daybook_time_zone");
        QTRY_COMPARE(days.window->focusWidget()->objectName(), "daybook_time_zone");
        type("America/Los_Angeles");
        press(Qt::Key_Return);
        QTRY_VERIFY(days.code()->text().contains("Los_Angeles"));
        press(Qt::Key_S, Qt::ControlModifier);
        VERIFY_SHOWS(days.window.get(), "daily, America/Los_Angeles");
        QTRY_VERIFY(!days.parts().editors->current()->modified());

        QDialog* plan = planBatches(*days.window, "2024-03-09..2024-03-11");
        VERIFY_SHOWS(plan, "America/Los_Angeles: 71 hours, as the clocks change");
        VERIFY_SHOWS(plan, "would cut them in UTC");
        runBy(*days.window, [&] { acceptPlan(plan); });
        QCOMPARE(join(days.warehouse.rows("select n from m order by ts"), " "), "24 23 24");
        fill(days.window.get(), "batchList", "2024-03-10");
        VERIFY_SHOWS(days.details(), "23 hours");
    }

    void theWindowAndTheCommandLineFillTheSameDays() {
        Days days(Engine::Postgres);
        days.build(copyOfT, "");
        days.sql("delete from m; create function dawdle() returns trigger language plpgsql as "
                 "$$ begin perform pg_sleep(0.1); return new; end $$;"
                 "create trigger slow before insert on m for each row execute function dawdle()");
        QDialog* plan = planBatches(*days.window, allDays);
        const auto other = days.project.start({"backfill", "--batches", allDays});
        waitUntil([&] { return days.sleepers() > 0; });
        VERIFY_SAYS(runBy(*days.window, [&] { acceptPlan(plan); }), "Backfilled 5 days");
        QCOMPARE(finish(*other).exitCode, 0);
        QCOMPARE(days.rows(), 10);

        press(Qt::Key_4, Qt::AltModifier);
        QTRY_COMPARE(rowsOf(child<ItemList>(days.window.get(), "runList")),
                     QStringList({"backfill", "backfill", "run"}));
        VERIFY_SAYS(toQt(days.project.cli({"history", "--output", "json"}).out), "\"window\"");
    }

    void closingTheWindowEndsTheStatement() {
        Days days(Engine::Postgres);
        days.build("select * from $t where pg_sleep(v) is not null");
        days.sql("update t set v = 600");
        acceptPlan(planBatches(*days.window, allDays));
        waitUntil([&] { return days.sleepers() > 0; });
        answerNextDialog("Stop it");
        days.window->close();
        QTRY_VERIFY(!days.window->isVisible());
        days.window.reset();
        QTRY_COMPARE(days.sleepers(), 0);
        QCOMPARE(days.rows("v = 0"), 10);
        VERIFY_SAYS(toQt(days.project.cli({"history"}).out), "cancelled");
    }

    void aKilledRunShowsAsInterruptedAndIsRetried() {
        Days days(Engine::Postgres);
        days.build("select * from $t where pg_sleep(v) is not null");
        days.sql("update t set v = 600");
        const auto other = days.project.start({"backfill", "--batches", "2024-10-03"});
        waitUntil([&] { return days.sleepers() > 0; });
        other->kill();
        finish(*other);
        days.warehouse.dropOtherSessions();
        days.sql("update t set v = -1");

        fill(days.window.get(), "batchList", "2024-10-03");
        click(days.details(), "Interrupted");
        const auto* log = child<LogTable>(days.window.get());
        QTRY_VERIFY(log->currentRow() && log->currentRow()->outcome() == Outcome::Interrupted);
        VERIFY_SHOWS(days.window.get(), "Its process ended");
        days.runByClicking("Retry all that failed");
        QCOMPARE(days.rows("v = -1"), 2);
    }
};

} // namespace daybook::test

DAYBOOK_UI_TEST(daybook::test::SafetyTest)

#include "safety_test.moc"
