#include "history/history.h"
#include "shop.h"

#include <fmt/format.h>

#include <csignal>
#include <future>

namespace daybook::test {
namespace {

/// The source has changed to v = 1, and the third day's query does not end while its row has v = 999.
class Interruption : public Shop {
protected:
    Interruption() {
        const char* stall =
            on(Engine::Postgres) ? "pg_sleep(case when v = 999 then 600 else 0 end) is not null"
            : on(Engine::MariaDb)
                ? "sleep(if(v = 999, 600, 0)) = 0"
                : "case when v <> 999 then 1 else (with recursive c(n) as (select 1 union all "
                  "select n + 1 from c) select count(*) from c) end";
        build(fmt::format("select id, ts, v, {} as stalled from $t", stall),
              "concurrent_batches=false, meta={'daybook_merge_batches': 'never'}");
        sql("update t set v = case when id = 31 then 999 else 1 end");
    }

    std::int64_t sleepers() const {
        if (on(Engine::Sqlite))
            return 0;
        return warehouse.number(
            on(Engine::Postgres)
                ? "select count(*) from pg_stat_activity where datname = current_database() and wait_event = 'PgSleep'"
                : "select count(*) from information_schema.processlist where db = database() and state = 'User sleep'");
    }

    void awaitStall() const {
        ASSERT_TRUE(
            eventually([&] { return ids("v = 1").size() == 4 && (on(Engine::Sqlite) || sleepers() == 1); }));
    }

    std::unique_ptr<QProcess> startAndStall() const {
        auto process = project.start({"backfill", "--batches", "2024-10-01..2024-10-05"});
        awaitStall();
        return process;
    }

    Outcome lastRun() const {
        return must(must(History::open(project.open().historyPath())).runs()).at(0).outcome;
    }

    void expectRetryToFinish() const {
        EXPECT_THAT(ids("v = 1"), ElementsAre(11, 12, 21, 22));
        EXPECT_EQ(ids(), allIds);
        sql("update t set v = 1");
        EXPECT_THAT(retry(), succeeds());
        EXPECT_EQ(ids("v = 1"), allIds);
        EXPECT_THAT(warehouse.relations(), ElementsAre("m", "t"));
    }

    void expectCleanStopOn(int signal) const {
        const auto process = startAndStall();
        ::kill(static_cast<pid_t>(process->processId()), signal);
        const CliResult result = finish(*process);
        EXPECT_GT(result.exitCode, 0) << result;
        EXPECT_TRUE(eventually([&] { return sleepers() == 0; }));
        EXPECT_EQ(lastRun(), Outcome::Cancelled);
        expectRetryToFinish();
    }
};

SHOP_SUITE(Interruption, allEngines);

TEST_P(Interruption, StopEndsTheQueryAndStartsNothingMore) {
    std::stop_source stop;
    auto run = std::async(std::launch::async, [&] {
        return project.run(backfillOf("2024-10-01..2024-10-05"), {}, stop.get_token());
    });
    awaitStall();
    stop.request_stop();
    EXPECT_THAT(run.get(), EndsAs(Outcome::Cancelled));
    EXPECT_TRUE(eventually([&] { return sleepers() == 0; }));
    expectRetryToFinish();
}

TEST_P(Interruption, SoDoesCtrlC) {
    expectCleanStopOn(SIGINT);
}

TEST_P(Interruption, SoDoesTermination) {
    expectCleanStopOn(SIGTERM);
}

TEST_P(Interruption, AKilledRunShowsAsInterruptedAndHoldsNoLock) {
    const auto process = startAndStall();
    EXPECT_EQ(lastRun(), Outcome::Running);
    process->kill();
    finish(*process);
    EXPECT_EQ(lastRun(), Outcome::Interrupted);
    expectRetryToFinish();
}

TEST_P(Interruption, AKilledRunsLastStatementIsInHistory) {
    const auto process = startAndStall();
    const auto lastStatement = [&] {
        const History history = must(History::open(project.open().historyPath()));
        return must(history.statements(must(history.runs()).at(0).id)).back();
    };
    const auto isStalledQuery = [](const StatementRecord& statement) {
        return !statement.took && statement.sql.find("2024-10-04") != std::string::npos;
    };
    EXPECT_TRUE(eventually([&] { return isStalledQuery(lastStatement()); }));
    process->kill();
    finish(*process);
    EXPECT_THAT(lastStatement().sql, HasSubstr("as stalled"));
    EXPECT_THAT(project.cli({"history", "last"}).out, HasSubstr("no answer"));
}

TEST_P(Interruption, RetryLeavesALiveRunsBatchesToIt) {
    const auto process = startAndStall();
    sql("update t set v = 1");
    EXPECT_THAT(retry().attempts, IsEmpty());
    process->terminate();
    finish(*process);
}

using LostConnection = Interruption;
SHOP_SUITE(LostConnection, std::array{Engine::Postgres, Engine::MariaDb});

TEST_P(LostConnection, IsMadeAgain) {
    const auto process = startAndStall();
    sql("update t set v = 1");
    warehouse.dropOtherSessions();
    const CliResult result = finish(*process);
    EXPECT_EQ(result.exitCode, 0) << result;
    EXPECT_EQ(ids("v = 1"), allIds);
}

} // namespace
} // namespace daybook::test
