#include "shop.h"

#include <fmt/format.h>

namespace daybook::test {
namespace {

class FullRefresh : public Shop {
protected:
    RunSummary refresh() const { return project.run({.fullRefresh = true}); }

    /// Leaves a rebuild in which every row was to get v = 1, and whose third day failed.
    void failOnThirdDay(std::string_view config = keyed) const {
        build(copy, config);
        sql("update t set v = 1");
        poison(31);
        EXPECT_THAT(refresh(), fails());
        sql("update t set v = 1");
    }
};

SHOP_SUITE(FullRefresh, allEngines);

TEST_P(FullRefresh, ReplacesRowsAndColumns) {
    build();
    model("select id, ts, 1 as w from $t");
    EXPECT_THAT(refresh(), succeeds());
    EXPECT_EQ(ids("w = 1"), allIds);
    EXPECT_THAT(refresh(), succeeds());
    EXPECT_THAT(warehouse.relations(), ElementsAre("m", "t"));
}

TEST_P(FullRefresh, OfOneDayIsHeld) {
    build();
    RunRequest request{.eventTimeStart = "2024-10-03", .eventTimeEnd = "2024-10-04", .fullRefresh = true};
    EXPECT_THAT(project.run(request), isHeld());
    EXPECT_EQ(ids(), allIds);
    request.allowDelete = true;
    EXPECT_THAT(project.run(request), succeeds());
    EXPECT_THAT(ids(), ElementsAre(31, 32));
}

TEST_P(FullRefresh, OverAnExpiredSourceIsHeld) {
    build();
    sql("delete from t where id = 11");
    EXPECT_THAT(refresh(), isHeld());
    sql("delete from t where id = 12");
    EXPECT_THAT(refresh(), isHeld());
    EXPECT_EQ(ids(), allIds);
    EXPECT_THAT(project.run({.fullRefresh = true, .allowDelete = true}), succeeds());
    EXPECT_EQ(warehouse.count("m"), 8);
    EXPECT_THAT(warehouse.relations(), ElementsAre("m", "t"));
}

TEST_P(FullRefresh, IsHeldEvenIfTheTimeColumnWasRenamed) {
    build();
    sql("delete from t where id < 30");
    model("select id, ts as sold_at from $t", "event_time='sold_at'");
    EXPECT_THAT(refresh(), isHeld());
    EXPECT_EQ(ids(), allIds);
}

TEST_P(FullRefresh, IsBeatenByTheModelsConfig) {
    build(copy, "full_refresh=false");
    sql("update t set v = 1");
    EXPECT_THAT(refresh(), succeeds());
    EXPECT_THAT(ids("v = 1"), ElementsAre(41, 42, 51, 52));
    EXPECT_EQ(ids(), allIds);
}

TEST_P(FullRefresh, ThatFailsLeavesTheTableAndIsResumedByRetry) {
    failOnThirdDay();
    sql("create view outside as select id, v from m");
    EXPECT_EQ(ids("v = 0", "outside"), allIds);
    EXPECT_THAT(retry(), succeeds());
    EXPECT_EQ(ids("v = 1", "outside"), allIds);
    EXPECT_THAT(warehouse.relations(), ElementsAre("m", "outside", "t"));
    EXPECT_THAT(retry().attempts, IsEmpty());
}

TEST_P(FullRefresh, ResumedRedoesOnlyWhatChanged) {
    failOnThirdDay("");
    sql("update t set v = 2 where id = 11");
    const RunSummary run = retry();
    EXPECT_THAT(run, succeeds());
    EXPECT_THAT(run.attempts, ElementsAre(testing::Pair(Outcome::Succeeded, 2)));
    EXPECT_THAT(ids("v <> 1"), ElementsAre(11));
    EXPECT_EQ(ids(), allIds);
}

TEST_P(FullRefresh, ResumedDaysLaterKeepsTheDaysSince) {
    failOnThirdDay();
    sql("insert into t values (61, '2024-10-06 00:00:00', 1)");
    project.now = "2024-10-06 18:00:00";
    ASSERT_THAT(project.run(), succeeds());
    EXPECT_THAT(retry(), succeeds());
    EXPECT_EQ(ids("v = 1").size(), 11U);
}

TEST_P(FullRefresh, ResumedAfterAnEditStartsAgain) {
    failOnThirdDay();
    model("select id, ts, v + 10 as v from $t");
    EXPECT_THAT(retry(), succeeds());
    EXPECT_EQ(ids("v = 11"), allIds);
    EXPECT_THAT(warehouse.relations(), ElementsAre("m", "t"));
}

TEST_P(FullRefresh, ResumedUnderOtherVarsDoesNotMixThem) {
    build("select id, ts, abs(v) + {{ var('add', 0) }} as v from $t", "");
    project.vars = "{add: 5}";
    poison(31);
    ASSERT_THAT(refresh(), fails());
    sql("update t set v = 0");
    project.vars.clear();
    EXPECT_THAT(retry(), succeeds());
    EXPECT_EQ(ids("v = 5"), allIds);
}

TEST_P(FullRefresh, ResumedTakesItsOwnVarsAndNotALaterRuns) {
    build("select id, ts, abs(v) + {{ var('add', 0) }} as v from $t", "");
    poison(31);
    ASSERT_THAT(refresh(), fails());
    sql("update t set v = 0");
    project.vars = "{add: 9}";
    ASSERT_THAT(backfill(5), succeeds());
    project.vars.clear();
    EXPECT_THAT(retry(), succeeds());
    EXPECT_EQ(ids("v = 0"), allIds);
}

TEST_P(FullRefresh, ResumedWithoutItsTableStartsAgain) {
    failOnThirdDay();
    for (const std::string& name : warehouse.relations()) {
        if (name != "m" && name != "t")
            sql("drop table " + warehouse.table(name));
    }
    EXPECT_THAT(retry(), succeeds());
    EXPECT_EQ(ids("v = 1"), allIds);
}

TEST_P(FullRefresh, ThisIsTheTableBeingBuilt) {
    build(
        "select id, ts, {% if is_incremental() %} (select count(*) from {{ this }}) {% else %} -1 {% endif %} as v from $t");
    EXPECT_THAT(refresh(), succeeds());
    EXPECT_THAT(warehouse.rows("select distinct v from m order by v"), ElementsAre("-1", "2", "4", "6", "8"));
}

using FullRefreshOnPostgres = FullRefresh;
SHOP_SUITE(FullRefreshOnPostgres, std::array{Engine::Postgres});

TEST_P(FullRefreshOnPostgres, KeepsGrantsAndViewsOnViews) {
    build();
    sql("create view inner_view as select * from m; create view outer_view as select id, v from inner_view;"
        "grant select on m, outer_view to pg_monitor; update t set v = 1");
    EXPECT_THAT(refresh(), succeeds());
    EXPECT_EQ(ids("v = 1", "outer_view"), allIds);
    EXPECT_EQ(warehouse.number("select count(*) from unnest(array['m', 'outer_view']) name "
                               "where has_table_privilege('pg_monitor', name, 'select')"),
              2);
}

TEST_P(FullRefreshOnPostgres, FailsRatherThanDropAViewThatNeedsALostColumn) {
    build();
    sql("create view outside as select id, v from m");
    model("select id, ts from $t");
    const RunSummary run = refresh();
    EXPECT_THAT(run, fails());
    EXPECT_THAT(messages(run), HasSubstr("outside"));
    EXPECT_EQ(ids("v = 0", "outside"), allIds);
}

} // namespace
} // namespace daybook::test
