#include "shop.h"

namespace daybook::test {
namespace {

using Held = Shop;
SHOP_SUITE(Held, allEngines);

TEST_P(Held, AnExpiredDayIsLeftAloneWhileOthersProceed) {
    for (const std::string_view config : {keyed, std::string_view()}) {
        sql("drop table if exists m; drop table if exists kept; create table kept as select * from t");
        build(copy, config);
        sql("delete from t where id < 20; update t set v = 1");
        const RunSummary run = backfill(1, 5);
        EXPECT_THAT(run, isHeld());
        EXPECT_EQ(heldBatches(run), "2024-10-01");
        EXPECT_THAT(ids("v = 0"), ElementsAre(11, 12));
        EXPECT_EQ(ids(), allIds);
        sql("delete from t; insert into t select * from kept");
    }
}

TEST_P(Held, ExitsWithOneUntilTheDeletionIsAllowed) {
    build();
    sql("delete from t where id in (31, 32)");
    const CliResult held =
        project.cli({"run", "--event-time-start", "2024-10-03", "--event-time-end", "2024-10-04"});
    EXPECT_EQ(held.exitCode, 1) << held;
    EXPECT_THAT(held.out + held.err, HasSubstr("--allow-delete"));
    EXPECT_EQ(ids(), allIds);
    const CliResult allowed = project.cli({"backfill", "--batches", "2024-10-03", "--allow-delete"});
    EXPECT_EQ(allowed.exitCode, 0) << allowed;
    EXPECT_EQ(warehouse.count("m"), 8);
}

TEST_P(Held, AModelMayGiveStandingConsent) {
    build(copy, "meta={'daybook_allow_delete': true}");
    sql("delete from t where id in (31, 32)");
    EXPECT_THAT(backfill(3), succeeds());
    EXPECT_EQ(warehouse.count("m"), 8);
}

TEST_P(Held, IsJudgedOnTheOutput) {
    build("select * from $t where v = 0");
    sql("update t set v = 1 where id in (31, 32)");
    EXPECT_EQ(heldBatches(backfill(2, 4)), "2024-10-03");
    EXPECT_EQ(ids(), allIds);
}

TEST_P(Held, APartlyExpiredDayDoesNotShrink) {
    build();
    sql("delete from t where id in (11, 12, 21, 41)");
    EXPECT_EQ(heldBatches(backfill(2)), "2024-10-02");
    EXPECT_EQ(heldBatches(backfill(1, 5)), "2024-10-01..2024-10-02");
    EXPECT_THAT(ids(), ElementsAre(11, 12, 21, 22, 31, 32, 42, 51, 52));
}

TEST_P(Held, ExpiryIsSeenThroughAView) {
    project.model("staged", "{{ config(event_time='ts') }} select * from {{ source('raw', 't') }}");
    build("select * from {{ ref('staged') }}");
    sql("delete from t where id = 11");
    EXPECT_EQ(heldBatches(backfill(1, 2)), "2024-10-01");
    EXPECT_EQ(ids(), allIds);
}

TEST_P(Held, ExpiryIsSeenThroughAnEphemeralModel) {
    project.model(
        "staged",
        "{{ config(materialized='ephemeral', event_time='ts') }} select * from {{ source('raw', 't') }}");
    build("select * from {{ ref('staged') }}");
    sql("delete from t where id = 11");
    EXPECT_EQ(heldBatches(backfill(1, 2)), "2024-10-01");
    EXPECT_EQ(ids(), allIds);
}

TEST_P(Held, ExpiryIsSeenWhereNoInputIsFiltered) {
    project.source("t");
    build(copy, "");
    sql("delete from t where id in (11, 31)");
    EXPECT_EQ(heldBatches(backfill(1, 5)), "2024-10-01");
    EXPECT_THAT(ids("id in (11, 31)"), ElementsAre(11));
}

TEST_P(Held, AnEmptyDayThatStaysEmptyIsNot) {
    sql("delete from t where id in (31, 32)");
    build();
    EXPECT_THAT(backfill(1, 5), succeeds());
}

TEST_P(Held, RetryOnlyListsIt) {
    build();
    sql("delete from t where id in (31, 32)");
    ASSERT_THAT(backfill(3), isHeld());
    const CliResult result = project.cli({"retry"});
    EXPECT_THAT(result.out + result.err, HasSubstr("2024-10-03"));
    EXPECT_THAT(retry().attempts, IsEmpty());
    EXPECT_EQ(ids(), allIds);
}

} // namespace
} // namespace daybook::test
