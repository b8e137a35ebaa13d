#include "plan/plan_text.h"
#include "shop.h"

#include <fmt/format.h>

namespace daybook::test {
namespace {

using Replacing = Shop;
SHOP_SUITE(Replacing, allEngines);

TEST_P(Replacing, NeedsNoKey) {
    build(copy, "");
    EXPECT_THAT(backfill(1, 5), succeeds());
    EXPECT_EQ(ids(), allIds);
    EXPECT_THAT(warehouse.relations(), ElementsAre("m", "t"));
}

TEST_P(Replacing, AnInputMayBeAliasedJoinedToItselfOrNamed) {
    for (const char* select :
         {"select e.id, e.ts from $t as e", "select a.id, b.ts from $t a join $t b on a.id = b.id",
          "select t.id, t.ts from $t where t.v = 0",
          "select t.id, u.ts from $t -- the source\njoin $t u on u.id = t.id;\n-- the end"}) {
        sql("drop table if exists m");
        build(select);
        EXPECT_EQ(ids(), allIds) << select;
    }
}

TEST_P(Replacing, TouchesOnlyItsOwnDay) {
    build();
    sql("update t set v = 1");
    EXPECT_THAT(backfill(3), succeeds());
    EXPECT_THAT(ids("v = 1"), ElementsAre(31, 32));
    EXPECT_EQ(ids(), allIds);
}

TEST_P(Replacing, ARowDeletedUpstreamGoes) {
    build();
    sql("delete from t where id = 31");
    EXPECT_THAT(backfill(3), succeeds());
    EXPECT_EQ(warehouse.count("m"), 9);
}

TEST_P(Replacing, ANullKeyIsNotDoubled) {
    sql("update t set id = null where id in (21, 31)");
    build();
    EXPECT_THAT(backfill(3), succeeds());
    EXPECT_THAT(backfill(1, 5), succeeds());
    EXPECT_EQ(warehouse.count("m"), 10);
}

TEST_P(Replacing, RowsOutsideTheWindowFailTheBatch) {
    build();
    model(fmt::format("select id, {} as ts, 1 as v from $t", shifted(12)));
    const RunSummary run = backfill(3);
    EXPECT_THAT(run, fails());
    EXPECT_THAT(messages(run),
                testing::AllOf(HasSubstr("1 row"), HasSubstr("32"), HasSubstr("daybook_replace_by")));
    EXPECT_THAT(backfill(1, 5), fails());
    EXPECT_EQ(ids("v = 0"), allIds);
}

TEST_P(Replacing, ANullTimeFailsItsBatchAlone) {
    model("select id, case when id <> 32 then ts end as ts from $t");
    const RunSummary run = project.run();
    EXPECT_THAT(run, fails());
    EXPECT_THAT(messages(run), testing::AllOf(HasSubstr("1 row"), HasSubstr("NULL"), HasSubstr("32")));
    EXPECT_THAT(ids(), ElementsAre(11, 12, 21, 22, 41, 42, 51, 52));
}

TEST_P(Replacing, WithNoFilteredInputTheOutputIsClipped) {
    project.source("t");
    model(copy, "");
    EXPECT_THAT(notes(project.plan()), HasSubstr("reads everything"));
    EXPECT_THAT(project.run(), succeeds());
    sql("update t set v = 1");
    EXPECT_THAT(backfill(3), succeeds());
    EXPECT_EQ(ids(), allIds);
    EXPECT_THAT(ids("v = 1"), ElementsAre(31, 32));

    sql("insert into t values (99, null, 0)");
    EXPECT_THAT(backfill(2), fails());
    EXPECT_THAT(ids("v = 1"), ElementsAre(31, 32));
}

TEST_P(Replacing, RenderTurnsTheFilterOff) {
    build("select id, ts, (select count(*) from {{ source('raw', 't').render() }} a) as v from $t");
    EXPECT_EQ(ids("v = 10"), allIds);
}

TEST_P(Replacing, ColumnsAreMatchedByName) {
    build();
    model("select 7 as v, ts, id from $t");
    EXPECT_THAT(backfill(3), succeeds());
    EXPECT_THAT(ids("v = 7"), ElementsAre(31, 32));
}

TEST_P(Replacing, AnAddedColumnIsIgnoredAloud) {
    build();
    model("select id, ts, v, 5 as extra from $t");
    EXPECT_THAT(notes(project.plan()), testing::AllOf(HasSubstr("extra"), HasSubstr("on_schema_change")));
    EXPECT_THAT(project.run(), succeeds());
    EXPECT_THAT(warehouse.rows("select * from m where id = 51"), ElementsAre(testing::EndsWith("|0")));
}

TEST_P(Replacing, OnSchemaChangeIsFollowed) {
    build();
    model("select id, ts, v, 5 as extra from $t", "on_schema_change='fail'");
    EXPECT_THAT(backfill(2, 3), fails());
    model("select id, ts, v, 5 as extra from $t", "on_schema_change='append_new_columns'");
    EXPECT_THAT(backfill(2, 3), succeeds());
    EXPECT_THAT(ids("extra = 5"), ElementsAre(21, 22, 31, 32));
    model("select id, ts, 6 as extra from $t", "on_schema_change='sync_all_columns'");
    EXPECT_THAT(backfill(4, 5), succeeds());
    EXPECT_FALSE(query(warehouse.connection(), "select v from m"));
    EXPECT_EQ(ids(), allIds);
}

TEST_P(Replacing, AFailedBatchDropsNoColumn) {
    build();
    model(fmt::format("select id, {} as ts from $t", shifted(12)), "on_schema_change='sync_all_columns'");
    EXPECT_THAT(backfill(3), fails());
    EXPECT_EQ(ids("v = 0"), allIds);
}

TEST_P(Replacing, AHeldBatchDropsNoColumn) {
    build();
    model("select id, ts from $t where id < 0", "on_schema_change='sync_all_columns'");
    EXPECT_THAT(backfill(3), isHeld());
    EXPECT_EQ(ids("v = 0"), allIds);
}

TEST_P(Replacing, AFailedInsertBringsBackWhatWasDeleted) {
    build();
    sql("create unique index one_of_each on m (id); insert into t values (31, '2024-10-03 01:00:00', 1)");
    EXPECT_THAT(backfill(3), fails());
    EXPECT_EQ(ids("v = 0"), allIds);
}

TEST_P(Replacing, ANewTableAsksForItsIndexOnce) {
    model(copy, "indexes=[{'columns': ['id'], 'unique': true}]");
    const std::string plan = planText(project.plan(backfillOf("2024-10-03")));
    EXPECT_EQ(split(plan, "unique index").size(), 2U) << plan;
    EXPECT_THAT(backfill(3), succeeds());
    EXPECT_FALSE(warehouse.connection().execute("insert into m (id) values (31)"));
}

TEST_P(Replacing, AnEmptyFirstBatchDoesNotNarrowTheTable) {
    sql("update t set v = 5000000000 where id = 52");
    build(
        "select id, ts, v, case when id = 52 then 'a rather longer text' else 'a' end as label, v / 8.0 + 0.25 as part "
        "from $t",
        "begin='2024-09-29', meta={'daybook_merge_batches': 'never'}");
    EXPECT_THAT(ids("v = 5000000000 and label = 'a rather longer text' and part = 625000000.25"),
                ElementsAre(52));
}

TEST_P(Replacing, ABatchIdOfAnyLengthIsKeptWhole) {
    build(
        "select id, ts, '{{ 'x' * (model.batch.event_time_start.day if model.batch else 1) }}' as label from $t");
    EXPECT_THAT(ids("label = 'xxxxx'"), ElementsAre(51, 52));
}

TEST_P(Replacing, TheLastMicrosecondStaysInItsDay) {
    sql("update t set ts = '2024-10-03 23:59:59.999999' where id = 32");
    build(copy, "");
    EXPECT_THAT(backfill(4), succeeds());
    EXPECT_EQ(ids(), allIds);
    EXPECT_THAT(backfill(3), succeeds());
    EXPECT_EQ(ids(), allIds);
}

TEST_P(Replacing, ATableThatRoundsTimesDoublesNoRow) {
    sql(fmt::format("create table m (id integer, ts {}(0), v bigint)",
                    on(Engine::MariaDb) ? "datetime" : "timestamp"));
    sql("update t set ts = '2024-10-03 23:59:59.6' where id = 32");
    model(copy, "");
    // MariaDB cuts the fraction off, and SQLite keeps it.
    const bool rounds = on(Engine::Postgres) || (on(Engine::MariaDb) && testsUseMySql());
    for (int run = 0; run < 2; ++run)
        EXPECT_THAT(backfill(3), EndsAs(rounds ? Outcome::Failed : Outcome::Succeeded));
    EXPECT_EQ(ids(), (rounds ? Ids() : Ids{31, 32}));
}

TEST_P(Replacing, ADryRunWritesNothing) {
    model(copy, "pre_hook='delete from t'");
    const CliResult result = project.cli({"run", "--dry-run"});
    EXPECT_EQ(result.exitCode, 0) << result;
    EXPECT_THAT(warehouse.relations(), ElementsAre("t"));
    EXPECT_EQ(ids("true", "t"), allIds);
}

} // namespace
} // namespace daybook::test
