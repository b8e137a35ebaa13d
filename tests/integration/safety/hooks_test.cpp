#include "shop.h"

#include <fmt/format.h>

namespace daybook::test {
namespace {

class Hooks : public Shop {
protected:
    static constexpr std::string_view logging =
        "pre_hook='insert into log select 1, count(*) from {{ this }} where v = 1', "
        "post_hook='insert into log select 2, count(*) from {{ this }} where v = 1'";

    Hooks() {
        sql("create table log (id integer, rows_seen integer)");
        build();
        sql("update t set v = 1");
    }
};

SHOP_SUITE(Hooks, allEngines);

TEST_P(Hooks, RunOnceBeforeAndAfterAllBatches) {
    model(copy, logging);
    EXPECT_THAT(backfill(1, 5), succeeds());
    EXPECT_THAT(warehouse.rows("select * from log order by id"), ElementsAre("1|0", "2|10"));
}

TEST_P(Hooks, BothRunWithALoneBatch) {
    model(copy, logging);
    EXPECT_THAT(backfill(3), succeeds());
    EXPECT_THAT(warehouse.rows("select * from log order by id"), ElementsAre("1|0", "2|2"));
}

TEST_P(Hooks, RunOnceWhenAStepIsNarrowed) {
    model(copy, logging);
    poison(31);
    EXPECT_THAT(backfill(1, 5), fails());
    EXPECT_THAT(ids("true", "log"), ElementsAre(1, 2));
}

TEST_P(Hooks, ShareTheBatchesConnection) {
    model("select id, ts, (select n from made_by_hook) as v from $t",
          "pre_hook='create temporary table made_by_hook as select 7 as n'");
    EXPECT_THAT(backfill(3), succeeds());
    EXPECT_THAT(ids("v = 7"), ElementsAre(31, 32));
}

TEST_P(Hooks, ADeleteDoesNotOutliveAFailedBatch) {
    model(copy, "pre_hook='delete from {{ this }} where id in (11, 31, 32)'");
    poison(31);
    EXPECT_THAT(backfill(3), fails());
    EXPECT_EQ(ids("v = 0"), allIds);
}

TEST_P(Hooks, ADeleteDoesNotOutliveAHeldBatchOrHideIt) {
    model(copy, "pre_hook='delete from {{ this }} where id in (11, 31, 32)'");
    sql("delete from t where id in (31, 32)");
    EXPECT_THAT(backfill(3), isHeld());
    EXPECT_EQ(ids("v = 0"), allIds);
}

TEST_P(Hooks, ADeleteDoesNotOutliveAHeldBatchThatAddsAColumn) {
    model("select id, ts, v, 1 as extra from $t",
          "on_schema_change='append_new_columns', pre_hook='delete from {{ this }} where id in (31, 32)'");
    sql("delete from t where id in (31, 32)");
    EXPECT_THAT(backfill(3), isHeld());
    EXPECT_EQ(ids("v = 0"), allIds);
}

TEST_P(Hooks, AFailedPostHookUndoesItsBatch) {
    model(copy, "post_hook='delete from no_such_table'");
    EXPECT_THAT(backfill(3), fails());
    EXPECT_EQ(ids("v = 0"), allIds);
}

TEST_P(Hooks, NoBatchRunsAfterAFailedPreHook) {
    model(copy, "pre_hook='delete from no_such_table'");
    EXPECT_THAT(backfill(1, 5), fails());
    EXPECT_EQ(ids("v = 0"), allIds);
    model();
    EXPECT_THAT(retry(), succeeds());
    EXPECT_EQ(ids("v = 1"), allIds);
}

TEST_P(Hooks, APostHookOfARebuildSeesTheWholeNewTable) {
    model(copy, "post_hook='insert into log select 2, count(*) from {{ this }} where v = 1'");
    EXPECT_THAT(project.run({.fullRefresh = true}), succeeds());
    EXPECT_THAT(warehouse.rows("select * from log"), ElementsAre("2|10"));
}

} // namespace
} // namespace daybook::test
