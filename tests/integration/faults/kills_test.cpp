#include "history/history.h"
#include "ledger.h"

#include <QElapsedTimer>
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <iostream>
#include <random>

namespace daybook::test {
namespace {

/// Each round gives every row of the source the round's number, and cuts short the command that copies it.
class FaultRun {
public:
    FaultRun(Engine engine, LedgerModel model)
        : m_ledger(engine, model), m_random(static_cast<unsigned>(model)) {
        LedgerRows rows;
        for (int day = 1; day <= ledgerDays; ++day) {
            for (int serial = 0; serial < 50; ++serial)
                rows.emplace(day * 1000 + serial, 0);
        }
        m_ledger.insert(rows);
        m_versions.push_back(m_ledger.expected(rows));
        EXPECT_EQ(m_ledger.project.cli({"run"}).exitCode, 0);
        QElapsedTimer timer;
        timer.start();
        EXPECT_EQ(m_ledger.project.cli(m_fill).exitCode, 0);
        m_spanMs = timer.elapsed();
    }

    /// Gives whether the fault came while the command was running.
    bool round() {
        m_ledger.warehouse.execute(fmt::format("update t set v = {}", m_versions.size()));
        m_versions.push_back(m_ledger.expected(m_ledger.read("t")));
        const std::array<std::vector<std::string>, 4> commands{
            m_fill, m_fill, {"run", "--full-refresh"}, {"retry"}};
        const auto& command = commands.at(m_random() % commands.size());
        const bool kills = m_ledger.warehouse.engine() == Engine::Sqlite || m_random() % 3 != 0;
        SCOPED_TRACE(fmt::format("round {}: {}, {}", m_versions.size() - 1, command.back(),
                                 kills ? "killed" : "cut off"));

        const auto process = m_ledger.project.start(command);
        const bool hit = !process->waitForFinished(static_cast<int>(m_random() % (m_spanMs + 1)));
        if (hit && kills)
            process->kill();
        else if (hit)
            m_ledger.warehouse.dropOtherSessions();
        finish(*process);
        // The span follows the machine's pace, so that faults go on falling all over a command.
        m_spanMs = std::max<std::int64_t>(20, hit ? m_spanMs * 21 / 20 : m_spanMs * 9 / 10);
        checkTable();
        checkHistory();
        return hit;
    }

    void recover() const {
        const CliResult retried = m_ledger.project.cli({"retry"});
        EXPECT_EQ(retried.exitCode, 0) << retried;
        const CliResult filled = m_ledger.project.cli(m_fill);
        EXPECT_EQ(filled.exitCode, 0) << filled;
        EXPECT_EQ(m_ledger.read("m"), m_versions.back());
        EXPECT_THAT(m_ledger.warehouse.relations(), testing::ElementsAre("m", "t"));
    }

    int interruptedRuns() const {
        const auto runs = must(must(History::open(m_historyPath)).runs({.limit = 100'000}));
        return static_cast<int>(std::ranges::count(runs, Outcome::Interrupted, &RunRecord::outcome));
    }

private:
    /// A commit that was sent before a kill may land after the check, so a day may hold any later version.
    void checkTable() {
        const LedgerRows table = m_ledger.read("m");
        for (int day = 1; day <= ledgerDays; ++day) {
            std::size_t& version = m_held[day];
            const LedgerRows rows = rowsOfDay(table, day);
            while (version < m_versions.size() && rowsOfDay(m_versions[version], day) != rows)
                ++version;
            EXPECT_LT(version, m_versions.size())
                << "day " << day << " is torn: " << testing::PrintToString(rows);
        }
    }

    void checkHistory() {
        const History history = must(History::open(m_historyPath));
        const RunRecord last = must(history.runs({.limit = 1})).at(0);
        EXPECT_NE(last.outcome, Outcome::Running);
        must(history.statements(last.id));
        const RunLog log = must(history.log(last.id));
        if (std::exchange(m_lastRun, last.id) == last.id || last.info.command != "backfill" ||
            m_versions.size() == 2)
            return;
        for (const AttemptRecord& attempt : log.attempts) {
            const bool isNew = m_held[dayOfBatch(attempt.batch)] == m_versions.size() - 1;
            EXPECT_TRUE(isNew || attempt.outcome != Outcome::Succeeded)
                << "history claims day " << dayOfBatch(attempt.batch);
        }
    }

    Ledger m_ledger;
    std::mt19937 m_random;
    const std::filesystem::path m_historyPath = m_ledger.project.open().historyPath();
    const std::vector<std::string> m_fill{"backfill", "--batches", dayList(1, ledgerDays)};
    std::int64_t m_spanMs = 0;
    std::vector<LedgerRows> m_versions; ///< What the table should hold, by round.
    std::map<int, std::size_t> m_held;  ///< The round whose rows each day was last seen to hold.
    RunId m_lastRun = 0;
};

using Kills = testing::TestWithParam<Engine>;

/// DAYBOOK_FAULTS sets how many faults each warehouse gets.
TEST_P(Kills, TearNoBatchAndLeaveHistoryReadable) {
    constexpr std::array models{LedgerModel::OneByOne, LedgerModel::Ranked, LedgerModel::KeyedCopy};
    const int wanted = std::max(9, qEnvironmentVariableIntValue("DAYBOOK_FAULTS"));
    int faults = 0;
    int interrupted = 0;
    for (int part = 1; part <= std::ssize(models) && !HasFailure(); ++part) {
        FaultRun run(GetParam(), models.at(part - 1));
        while (faults < wanted * part / std::ssize(models) && !HasFailure())
            faults += run.round() ? 1 : 0;
        run.recover();
        interrupted += run.interruptedRuns();
    }
    std::cout << GetParam() << ": " << faults << " faults, of which " << interrupted
              << " left a run interrupted\n";
}

INSTANTIATE_TEST_SUITE_P(On, Kills, testing::ValuesIn(allEngines), testing::PrintToStringParamName());

} // namespace
} // namespace daybook::test
