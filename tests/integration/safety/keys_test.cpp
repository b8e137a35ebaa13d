#include "shop.h"
#include "workspace/status.h"

#include <fmt/format.h>

namespace daybook::test {
namespace {

class Keys : public Shop {
protected:
    std::string asInteger(const std::string& value) const {
        return "cast(" + value + (on(Engine::MariaDb) ? " as signed)" : " as integer)");
    }

    /// The source is filtered on `loaded_at`, which is at first the same as `ts`.
    void filterOnLoading() {
        sql(fmt::format("alter table t add column loaded_at {}; update t set loaded_at = ts",
                        warehouse.timestampType()));
        project.source("t", "loaded_at");
    }

    /// The source keeps both versions of the row 21.
    void addLaterVersion() const { sql("insert into t values (21, '2024-10-04 06:00:00', 1)"); }
};

SHOP_SUITE(Keys, allEngines);

TEST_P(Keys, AMovedRowIsKeptOnceAndCounted) {
    build();
    sql("update t set ts = '2024-10-04 06:00:00', v = 1 where id = 21");
    std::int64_t moved = 0;
    const auto countMoved = [&](const RunEvent& event) {
        if (const auto* step = std::get_if<StepFinished>(&event)) {
            for (const Attempt& attempt : step->attempts)
                for (const auto& [batch, rows] : attempt.keysMoved)
                    moved += rows;
        }
    };
    EXPECT_THAT(project.run(backfillOf("2024-10-04"), countMoved), succeeds());
    EXPECT_EQ(ids(), allIds);
    EXPECT_THAT(ids("v = 1"), ElementsAre(21));
    EXPECT_EQ(moved, 1);
}

TEST_P(Keys, TheLatestVersionWinsHoweverBatchesAreRun) {
    addLaterVersion();
    for (const char* merging : {"'auto'", "'never'", "2"}) {
        sql("drop table if exists m");
        build(copy, fmt::format("{}, meta={{'daybook_merge_batches': {}}}", keyed, merging));
        EXPECT_THAT(ids("v = 1"), ElementsAre(21)) << merging;
        RunRequest again = backfillOf("2024-10-01..2024-10-05");
        again.newestFirst = true;
        EXPECT_THAT(project.run(again), succeeds()) << merging;
        EXPECT_EQ(ids(), allIds) << merging;
        EXPECT_THAT(ids("v = 1"), ElementsAre(21)) << merging;
    }
}

TEST_P(Keys, TheLatestVersionWinsWhateverTheKeysType) {
    addLaterVersion();
    sql("insert into t values (12, '2024-10-02 06:00:00', 1)");
    const std::string text = on(Engine::MariaDb) ? "concat('k', id)" : "'k' || id";
    const std::string longText = on(Engine::MariaDb) ? "concat(repeat('k', 20000), id)" : text;
    for (const std::string& key : {text, longText, std::string("id + 0.5"), asInteger("0 - id")}) {
        sql("drop table if exists m");
        build(fmt::format("select id, ts, v, {} as k from $t", key), "unique_key='k'");
        EXPECT_EQ(ids(), allIds) << key;
        EXPECT_THAT(ids("v = 1"), ElementsAre(12, 21)) << key;
        EXPECT_EQ(heldBatches(backfill(2)), "2024-10-02") << key;
    }
}

TEST_P(Keys, AKeyAtTheEdgeOfTwoDaysRangesIsKeptOnce) {
    sql("insert into t values (22, '2024-10-03 06:00:00', 1)");
    model("select " + asInteger("id") + " as id, ts, v from $t");
    EXPECT_THAT(backfill(1, 5), succeeds());
    EXPECT_EQ(ids(), allIds);
    EXPECT_THAT(ids("v = 1"), ElementsAre(22));
}

TEST_P(Keys, AKeyThatHoldsTheTimeIsNeverTakenFromAnotherDay) {
    addLaterVersion();
    build(copy, "unique_key=['id', 'ts']");
    EXPECT_THAT(backfill(2), succeeds());
    EXPECT_THAT(ids("id = 21"), ElementsAre(21, 21));
}

TEST_P(Keys, AKeyIsNotTakenBackFromALaterDay) {
    addLaterVersion();
    build();
    EXPECT_EQ(heldBatches(backfill(2)), "2024-10-02");
    EXPECT_EQ(heldBatches(backfill(1, 3)), "2024-10-02");
    EXPECT_EQ(heldBatches(project.run(backfillOf("2024-10-02,2024-10-05"))), "2024-10-02");
    EXPECT_THAT(ids("v = 1"), ElementsAre(21));
    EXPECT_EQ(ids(), allIds);
}

TEST_P(Keys, NorFromALaterDayThatTheRunFailsToReplace) {
    addLaterVersion();
    build();
    poison(41);
    EXPECT_THAT(backfill(1, 5), fails());
    EXPECT_THAT(ids("v = 1"), ElementsAre(21));
    EXPECT_EQ(ids(), allIds);
}

TEST_P(Keys, NorFromALaterDayThatIsHeld) {
    addLaterVersion();
    build();
    sql("delete from t where id in (41, 42) or v = 1");
    EXPECT_THAT(backfill(1, 5), isHeld());
    EXPECT_THAT(ids("v = 1"), ElementsAre(21));
    EXPECT_EQ(ids(), allIds);
}

TEST_P(Keys, ARowThatMovedBackFollowsWhenBothDaysAreRun) {
    build();
    sql("update t set ts = '2024-10-02 06:00:00', v = 1 where id = 41");
    EXPECT_THAT(backfill(1, 5), succeeds());
    EXPECT_THAT(ids("v = 1"), ElementsAre(41));
    EXPECT_EQ(ids(), allIds);
}

TEST_P(Keys, AKeyOfSeveralColumnsMustMatchInAll) {
    sql("insert into t values (21, '2024-10-04 06:00:00', 1), (22, '2024-10-04 06:00:00', 0)");
    build(copy, "unique_key=['id', 'v']");
    EXPECT_THAT(ids("id in (21, 22)"), ElementsAre(21, 21, 22));
}

TEST_P(Keys, ADayThatLostItsRowsToLaterDaysIsNoGap) {
    sql("insert into t values (21, '2024-10-04 06:00:00', 1), (22, '2024-10-04 06:00:00', 1), "
        "(31, '2024-10-04 06:00:00', 1)");
    build();
    const Calendar calendar = must(countStatus(project.open())).calendars.at(0);
    EXPECT_EQ(batchListText(calendar.gaps(), calendar.timeline), "");
}

TEST_P(Keys, AnUntracedTimeDeletesNoKey) {
    filterOnLoading();
    build();
    sql("insert into m values (99, '2024-10-03 06:00:00', 0)");
    const RunSummary run = backfill(3);
    EXPECT_THAT(run, isHeld());
    EXPECT_THAT(messages(run), HasSubstr("daybook_replace_by"));
    EXPECT_THAT(ids("id = 99"), ElementsAre(99));

    model(copy, "unique_key='id', meta={'daybook_replace_by': 'window'}");
    EXPECT_THAT(backfill(3), succeeds());
    EXPECT_EQ(ids(), allIds);
}

TEST_P(Keys, ReplacingByKeyIsAPlainMerge) {
    filterOnLoading();
    build(copy, "unique_key='id', meta={'daybook_replace_by': 'key'}");
    sql("delete from t where id = 51; update t set v = 1, loaded_at = '2024-10-05 06:00:00' where id = 21");
    EXPECT_THAT(backfill(5), succeeds());
    EXPECT_EQ(ids(), allIds);
    EXPECT_THAT(ids("v = 1"), ElementsAre(21));
}

TEST_P(Keys, AModelThatReadsItselfMergesOldestFirst) {
    build(
        "select id, ts, {% if is_incremental() %} (select count(*) from {{ this }}) {% else %} 0 {% endif %} as v from $t");
    EXPECT_THAT(warehouse.rows("select distinct v from m order by v"), ElementsAre("0", "2", "4", "6", "8"));
    sql("delete from t where id = 31");
    EXPECT_THAT(backfill(3), succeeds());
    EXPECT_EQ(ids(), allIds);
}

} // namespace
} // namespace daybook::test
