#include "workspace/status.h"

#include "support/interception.h"
#include "support/project.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace daybook {
namespace {

using test::must;
using testing::HasSubstr;

const std::string copySql = "select id, sold_at, amount from {{ source('raw', 'orders') }}";

/// A source with two rows a day for 1 to 5 October, when it is the 6th.
class StatusTest : public testing::TestWithParam<test::Engine> {
protected:
    StatusTest() {
        project.now = "2024-10-06 09:00:00";
        sql(fmt::format("create table $orders (id integer, sold_at {}, amount integer)",
                        warehouse.timestampType()));
        for (int day = 1; day <= 5; ++day)
            sql(fmt::format(
                "insert into $orders values ({0}1, '2024-10-0{0} 00:00:00', 5), ({0}2, '2024-10-0{0} 12:00:00', 7)",
                day));
        project.source("orders", "sold_at");
    }

    /// `$name` is a table.
    void sql(const std::string& text) const {
        QString expanded = QString::fromStdString(text);
        for (const char* name : {"orders", "sales", "daily"})
            expanded.replace(QString("$") + name, QString::fromStdString(warehouse.table(name)));
        warehouse.execute(expanded.toStdString());
    }

    void model(const std::string& name, const std::string& select, const std::string& config = "") const {
        project.model(name, test::microbatchCall("sold_at", config) + select);
    }

    std::string dailySql(const std::string& from) const {
        return fmt::format("select {} as sold_at, sum(amount) as amount from {} group by 1",
                           GetParam() == test::Engine::Sqlite ? "date(sold_at)" : "cast(sold_at as date)",
                           from);
    }

    static Calendar named(const Status& status, const std::string& name) {
        const auto found = std::ranges::find(status.calendars, name, &Calendar::name);
        if (found == status.calendars.end())
            throw std::runtime_error("no calendar for " + name);
        return *found;
    }

    Calendar count(const std::string& name = "sales") const {
        return named(must(countStatus(project.open())), name);
    }

    /// A letter a batch: Filled, Missing, Stale, Outdated, Empty or Unknown.
    static std::string letters(const Calendar& calendar) {
        std::string text;
        for (const Cell& cell : calendar.cells)
            text += static_cast<char>(std::toupper(stateName(cell.state()).front()));
        return text + (calendar.error ? toText(*calendar.error) : "");
    }

    std::string states(const std::string& name = "sales") const { return letters(count(name)); }
    void run() const { ASSERT_EQ(project.run().outcome, Outcome::Succeeded); }

    Outcome backfill(const std::string& list, const std::string& name = "sales") const {
        return project.run({.command = Command::Backfill, .selection = {{name}}, .batchList = list}).outcome;
    }

    Outcome backfill(StateFilter filter) const {
        return project.run({.command = Command::Backfill, .states = filter}).outcome;
    }

    test::TestWarehouse warehouse{GetParam()};
    test::TestProject project{warehouse};
};

TEST_P(StatusTest, ATableThatIsNotThereIsMissingWhereverItsInputsHaveRows) {
    model("sales", copySql);
    const Calendar calendar = count();
    EXPECT_EQ(letters(calendar), "MMMMME");
    EXPECT_FALSE(calendar.tableExists);
    EXPECT_EQ(calendar.open, calendar.range.last);
    EXPECT_EQ(calendar.lookback.size(), 2);
}

TEST_P(StatusTest, ADayThatRanBeforeItsRowsCameIsMissingUntilBackfilled) {
    model("sales", copySql);
    run();
    sql("insert into $orders values (61, '2024-10-06 08:00:00', 1)");
    const Calendar calendar = count();
    EXPECT_EQ(letters(calendar), "FFFFFM");
    EXPECT_EQ(calendar.cells.back().lastAttempt, Outcome::Succeeded);
    EXPECT_EQ(backfill({.missing = true}), Outcome::Succeeded);
    EXPECT_EQ(states(), "FFFFFF");
}

TEST_P(StatusTest, LateAndDeletedRowsAreStaleUntilBackfilled) {
    model("sales", copySql + " where amount > 5");
    run();
    sql("insert into $orders values (23, '2024-10-02 13:00:00', 9); delete from $orders where id = 42");
    EXPECT_EQ(states(), "FSFSFE");
    EXPECT_EQ(states(), "FSFSFE");
    project.run({.command = Command::Backfill, .states = {.stale = true}, .allowDelete = true});
    EXPECT_EQ(states(), "FFFEFE");
}

TEST_P(StatusTest, OnlyAChangeOfMeaningMakesBatchesOutdated) {
    model("sales", copySql);
    run();
    model("sales", "-- a remark\n  " + copySql + "\n");
    EXPECT_EQ(states(), "FFFFFE");
    model("sales", copySql + " where amount > 0");
    EXPECT_EQ(states(), "OOOOOE");
    EXPECT_EQ(backfill({.outdated = true}), Outcome::Succeeded);
    EXPECT_EQ(states(), "FFFFFE");
}

TEST_P(StatusTest, ARowChangedInPlaceShowsOnlyWithAChecksum) {
    model("sales", copySql, "meta={'daybook_checksum': true}");
    model("plain", copySql);
    run();
    sql("update $orders set amount = 6 where id = 31");
    EXPECT_EQ(states(), "FFSFFE");
    EXPECT_EQ(states("plain"), "FFFFFE");
}

TEST_P(StatusTest, ALaterLoadedAtIsStale) {
    project.write("models/sources.yml",
                  project.folder().read("models/sources.yml") + "          loaded_at_field: amount\n");
    model("sales", copySql);
    run();
    EXPECT_EQ(states(), "FFFFFE");
    sql("update $orders set amount = 10 where id = 31");
    EXPECT_EQ(states(), "FFSFFE");
}

TEST_P(StatusTest, AFailedRerunLeavesAGoodDayFilled) {
    model("sales", copySql);
    run();
    model("sales", copySql, "pre_hook='select no_such_column'");
    EXPECT_EQ(backfill("2024-10-03"), Outcome::Failed);
    const Calendar calendar = count();
    EXPECT_EQ(letters(calendar), "FFFFFE");
    EXPECT_EQ(calendar.cells[2].lastAttempt, Outcome::Failed);
}

TEST_P(StatusTest, ACopyThatOnlyAnotherToolBuiltIsJudgedByItsCounts) {
    model("sales", copySql);
    sql("create table $sales as select * from $orders where id not in (21, 22, 41);"
        "insert into $sales values (1, null, 1), (2, '2020-01-01 00:00:00', 1)");
    const Calendar calendar = count();
    EXPECT_EQ(letters(calendar), "FMFSFE");
    EXPECT_EQ(calendar.undated, 1);
    EXPECT_EQ(calendar.outside, 1);
    EXPECT_FALSE(calendar.cells[0].lastAttempt);
}

TEST_P(StatusTest, AnAggregateThatAnotherToolRebuildsHealsThoughItsCountStays) {
    model("daily", dailySql("{{ source('raw', 'orders') }}"));
    sql("create table $daily as " + dailySql("$orders"));
    EXPECT_EQ(states("daily"), "FFFFFE");
    sql("insert into $orders values (23, '2024-10-02 13:00:00', 9)");
    EXPECT_EQ(states("daily"), "FSFFFE");
    sql("delete from $daily; insert into $daily " + dailySql("$orders"));
    EXPECT_EQ(states("daily"), "FFFFFE");
    model("daily", dailySql("{{ source('raw', 'orders') }} where amount > 0"));
    EXPECT_EQ(states("daily"), "OOOOOE");
}

TEST_P(StatusTest, RowsThatSomeoneDeletedAreMissingWhateverHistorySays) {
    model("sales", copySql + " where amount > 5");
    run();
    sql("delete from $sales where id = 32");
    EXPECT_EQ(states(), "FFMFFE");
    sql("drop table $sales");
    EXPECT_EQ(states(), "MMMMME");
}

TEST_P(StatusTest, AGapShowsDownTheWholeChainAndOneBackfillClearsIt) {
    model("sales", copySql);
    project.model("shown", "{{ config(event_time='sold_at') }} select * from {{ ref('sales') }}");
    model("daily", dailySql("{{ ref('shown') }}"));
    model("monthly",
          "select min(sold_at) as sold_at, sum(amount) as amount from {{ ref('daily') }} having count(*) > 0",
          "batch_size='month'");
    sql("delete from $orders where id in (31, 32)");
    run();
    sql("insert into $orders values (31, '2024-10-03 01:00:00', 5)");

    const Workspace workspace = project.open();
    const Status alone =
        must(countStatus(workspace, {.models = std::vector{*workspace.manifest->find("model.shop.daily")}}));
    ASSERT_EQ(alone.calendars.size(), 1U);
    EXPECT_EQ(letters(alone.calendars[0]), "FFMFFE");
    EXPECT_THAT(alone.calendars[0].explain(alone.calendars[0].range.first + 2), HasSubstr("in sales"));
    EXPECT_EQ(states("monthly"), "S");

    EXPECT_EQ(backfill({.missing = true}), Outcome::Succeeded);
    EXPECT_EQ(states() + states("daily") + states("monthly"), "FFFFFEFFFFFEF");
}

TEST_P(StatusTest, ALaterRebuildOfTheParentIsStale) {
    model("sales", copySql);
    model("daily", dailySql("{{ ref('sales') }}"));
    run();
    backfill("2024-10-02");
    EXPECT_EQ(states("daily"), "FSFFFE");
}

TEST_P(StatusTest, DaysWhoseKeysMovedOnAreNoGaps) {
    model("sales", copySql, "unique_key='id'");
    run();
    sql("update $orders set sold_at = '2024-10-05 01:00:00' where id = 11;"
        "insert into $orders values (21, '2024-10-05 02:00:00', 1), (22, '2024-10-05 03:00:00', 1), (31, '2024-10-05 04:00:00', 1)");
    EXPECT_EQ(backfill("2024-10-05"), Outcome::Succeeded);
    EXPECT_EQ(states(), "FEFFFE");

    std::filesystem::remove_all(project.folder().path(".daybook"));
    EXPECT_EQ(states(), "FEFFFE");
    sql("insert into $orders values (23, '2024-10-02 13:00:00', 9), (13, '2024-10-01 13:00:00', 9)");
    EXPECT_EQ(states(), "SMFFFE");
}

TEST_P(StatusTest, DaysThatTheSourceHasExpiredStayFilled) {
    model("sales", copySql);
    run();
    sql("delete from $orders where id <= 21");
    const Calendar calendar = count();
    EXPECT_EQ(letters(calendar), "FFFFFE");
    EXPECT_THAT(calendar.explain(calendar.range.first), HasSubstr("no longer reach back"));
}

TEST_P(StatusTest, WithNoDatedInputAHoleIsUnknown) {
    project.source("orders");
    model("sales", copySql);
    sql("create table $sales as select * from $orders where id > 20");
    const Calendar calendar = count();
    EXPECT_EQ(letters(calendar), "UFFFFU");
    EXPECT_THAT(calendar.explain(calendar.range.first), HasSubstr("no input has an event_time"));
}

TEST_P(StatusTest, AnInputThatIsNotBuiltYetIsNotTakenForAnEmptyOne) {
    project.model("staged", "{{ config(event_time='sold_at') }} " + copySql);
    model("sales", "select * from {{ ref('staged') }}");
    const Calendar calendar = count();
    EXPECT_EQ(letters(calendar), "UUUUUU");
    EXPECT_THAT(calendar.explain(calendar.range.first), HasSubstr("staged does not exist yet"));
}

TEST_P(StatusTest, OverwrittenPartitionsStartAtTheEarliestRow) {
    project.model("daily", "{{ config(materialized='incremental', incremental_strategy='insert_overwrite', "
                           "partition_by={'field': 'sold_at', 'data_type': 'date'}) }}\n" +
                               dailySql("{{ source('raw', 'orders') }}"));
    sql("delete from $orders where id in (11, 12, 31, 32)");
    run();
    sql("insert into $orders values (31, '2024-10-03 01:00:00', 5)");
    EXPECT_EQ(states("daily"), "FMFFE");
    run();
    EXPECT_EQ(states("daily"), "FFFFE");
}

TEST_P(StatusTest, TheCacheNeedsNoWarehouseAndTakesInLaterRuns) {
    model("sales", copySql);
    const auto cached = [&] {
        Workspace workspace = project.open();
        workspace.connect = nullptr;
        return letters(named(cachedStatus(workspace), "sales"));
    };
    EXPECT_EQ(cached(), "UUUUUU");
    must(countStatus(project.open(), {.remember = false}));
    EXPECT_FALSE(std::filesystem::exists(project.folder().path(".daybook")));
    backfill("2024-10-01");
    count();
    backfill("2024-10-03");
    project.now = "2024-10-07 09:00:00";
    EXPECT_EQ(cached(), "FMFMMEU");
}

TEST_P(StatusTest, EachRelationIsCountedOnceWhateverTheGrainsThatReadIt) {
    model("sales", copySql, "batch_size='hour'");
    model("daily", dailySql("{{ ref('sales') }}"));
    model("other", copySql);
    run();
    Workspace workspace = project.open();
    std::atomic<int> queries = 0;
    workspace.connect = test::intercepted(workspace.connect, [&](std::string_view text, const auto& send) {
        queries += text.ends_with("group by 1") ? 1 : 0;
        return send();
    });
    const Status status = must(countStatus(workspace));
    EXPECT_EQ(queries, 4);
    EXPECT_EQ(letters(named(status, "daily")) + letters(named(status, "other")), "FFFFFEFFFFFE");
    EXPECT_EQ(named(status, "sales").inState(State::Filled).size(), 10);
}

TEST_P(StatusTest, OneModelsTroubleSparesTheOthers) {
    model("sales", copySql);
    model("daily", copySql);
    sql("create table $daily (other integer)");
    EXPECT_THAT(states("daily"), testing::StartsWith("UUUUUUcounting daily failed"));
    EXPECT_EQ(states(), "MMMMME");
}

TEST_P(StatusTest, ADamagedHistoryCostsOnlyAWarning) {
    model("sales", copySql);
    project.write(".daybook/history-dev.sqlite", std::string(4096, 'x'));
    const Status status = must(countStatus(project.open()));
    EXPECT_EQ(letters(status.calendars.at(0)), "MMMMME");
    EXPECT_THAT(status.warnings.at(0).message, HasSubstr("damaged"));
}

TEST_P(StatusTest, AStopKeepsNothing) {
    model("sales", copySql);
    std::stop_source stop;
    stop.request_stop();
    EXPECT_FALSE(countStatus(project.open(), {}, stop.get_token()));
    EXPECT_FALSE(std::filesystem::exists(project.folder().path(".daybook")));
}

INSTANTIATE_TEST_SUITE_P(Warehouses, StatusTest, testing::ValuesIn(test::allEngines),
                         testing::PrintToStringParamName());

} // namespace
} // namespace daybook
