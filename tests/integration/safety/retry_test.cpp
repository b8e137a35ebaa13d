#include "shop.h"
#include "support/interception.h"

#include <fmt/format.h>

namespace daybook::test {
namespace {

class Retry : public Shop {
protected:
    /// Leaves the second day failed and the others with v = 1, and then mends the source.
    void failSecondDay() const {
        sql("update t set v = 1");
        poison(21);
        EXPECT_THAT(backfill(1, 5), fails());
        EXPECT_THAT(ids("v = 0"), ElementsAre(21, 22));
        sql("update t set v = 2");
    }
};

SHOP_SUITE(Retry, allEngines);

TEST_P(Retry, WorksDaysLaterAndAfterOtherRuns) {
    build();
    failSecondDay();
    project.now = "2024-10-20 09:00:00";
    ASSERT_THAT(project.run(), succeeds());
    EXPECT_THAT(retry(), succeeds());
    EXPECT_THAT(ids("v = 2"), ElementsAre(21, 22));
    EXPECT_THAT(retry().attempts, IsEmpty());
}

TEST_P(Retry, BackfillOfFailedBatchesDoesTheSame) {
    build();
    failSecondDay();
    const CliResult result = project.cli({"backfill", "--failed"});
    EXPECT_EQ(result.exitCode, 0) << result;
    EXPECT_THAT(ids("v = 2"), ElementsAre(21, 22));
}

TEST_P(Retry, LeavesABatchThatHasSinceSucceeded) {
    build();
    failSecondDay();
    ASSERT_THAT(backfill(2), succeeds());
    EXPECT_THAT(retry().attempts, IsEmpty());
}

TEST_P(Retry, FinishesAFirstBuild) {
    model();
    poison(11);
    EXPECT_THAT(project.run(), fails());
    EXPECT_EQ(warehouse.count("m"), 8);
    sql("update t set v = 0");
    EXPECT_THAT(retry(), succeeds());
    EXPECT_EQ(ids(), allIds);
}

TEST_P(Retry, UsesTheVarsOfTheRunThatFailed) {
    build("select id, ts, abs(v) * {{ var('times', 1) }} as v from $t");
    project.vars = "{times: 10}";
    failSecondDay();
    project.vars.clear();
    EXPECT_THAT(retry(), succeeds());
    EXPECT_THAT(ids("v = 20"), ElementsAre(21, 22));
}

TEST_P(Retry, DoesNotInheritConsentToDelete) {
    build();
    poison(21);
    ASSERT_THAT(backfill(1, 5, true), fails());
    sql("delete from t where id in (21, 22)");
    EXPECT_THAT(retry(), isHeld());
    EXPECT_EQ(ids(), allIds);
}

TEST_P(Retry, FailFastLeavesTheRestToIt) {
    build(copy, "concurrent_batches=false, meta={'daybook_merge_batches': 'never'}");
    sql("update t set v = 1");
    poison(21);
    RunRequest request = backfillOf("2024-10-01..2024-10-05");
    request.failFast = true;
    EXPECT_THAT(project.run(request), fails());
    EXPECT_THAT(ids("v = 1"), ElementsAre(11, 12));
    sql("update t set v = 1");
    EXPECT_THAT(retry(), succeeds());
    EXPECT_EQ(ids("v = 1"), allIds);
}

RunSummary runLosingACommit(Workspace workspace, const RunRequest& request) {
    std::atomic<bool> lost = false;
    workspace.connect = intercepted(workspace.connect, [&](std::string_view sql, const auto& send) {
        const SqlResult result = send();
        return sql == "commit" && !lost.exchange(true) ? injected(SqlError::Kind::ConnectionLost) : result;
    });
    const RunSummary run = must(executeRun(workspace, must(prepareRun(workspace, request)), {}));
    EXPECT_TRUE(lost);
    return run;
}

TEST_P(Retry, ABatchIsRunAgainAfterALostCommit) {
    build(copy, "");
    sql("update t set v = 1");
    EXPECT_THAT(runLosingACommit(project.open(), backfillOf("2024-10-01..2024-10-05")), succeeds());
    EXPECT_EQ(ids("v = 1"), allIds);
}

TEST_P(Retry, ADeadlockIsTriedAgainOnlySoOften) {
    build(copy, "");
    sql("update t set v = 1");
    Workspace workspace = project.open();
    std::atomic<int> commits = 0;
    workspace.connect = intercepted(workspace.connect, [&](std::string_view sql, const auto& send) {
        return sql == "commit" && ++commits < 20 ? injected(SqlError::Kind::Transient) : send();
    });
    EXPECT_THAT(must(executeRun(workspace, must(prepareRun(workspace, backfillOf("2024-10-03"))), {})),
                fails());
    EXPECT_GT(commits, 1);
    EXPECT_EQ(ids("v = 0"), allIds);
}

TEST_P(Retry, AnAppendIsNeverRunAgainAfterALostCommit) {
    project.model("m", "{{ config(materialized='incremental') }} select * from {{ source('raw', 't') }}");
    ASSERT_THAT(project.run(), succeeds());
    const RunSummary run = runLosingACommit(project.open(), {});
    EXPECT_EQ(run.jobs.at(0).outcome, Outcome::Unknown);
    retry();
    EXPECT_EQ(warehouse.count("m"), 20);
}

} // namespace
} // namespace daybook::test
