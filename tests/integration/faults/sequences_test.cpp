#include "ledger.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

namespace daybook::test {
namespace {

/// What befalls one statement of a run.
struct Mishap {
    enum class Kind { None, Error, Deadlock, LostBefore, LostAfter, Stop };

    Kind kind = Kind::None;
    std::atomic<int> statementsLeft = 0;
    std::stop_source stop;
};

class Unlucky : public Connection {
public:
    Unlucky(std::unique_ptr<Connection> real, Mishap& mishap) : m_real(std::move(real)), m_mishap(mishap) {}

    SqlResult execute(std::string_view sql, std::stop_token stop, std::size_t maxRows) override {
        using enum Mishap::Kind;
        const Mishap::Kind kind = m_mishap.statementsLeft-- == 0 ? m_mishap.kind : None;
        if (kind == Error || kind == Deadlock)
            return tl::unexpected(
                SqlError{kind == Error ? SqlError::Kind::Other : SqlError::Kind::Transient, "injected"});
        if (kind == Stop)
            m_mishap.stop.request_stop();
        if (kind == LostAfter && m_real)
            std::ignore = m_real->execute(sql, stop, maxRows);
        if (kind == LostBefore || kind == LostAfter)
            m_real.reset();
        if (!m_real)
            return tl::unexpected(SqlError{SqlError::Kind::ConnectionLost, "injected"});
        return m_real->execute(sql, std::move(stop), maxRows);
    }

private:
    std::unique_ptr<Connection> m_real;
    Mishap& m_mishap;
};

/// Plays one seed's changes to the source and runs of the model.
class Sequence {
public:
    Sequence(Engine engine, unsigned seed)
        : m_random(seed), m_ledger(engine, static_cast<LedgerModel>(seed % ledgerModels)) {
        load(1, ledgerDays);
    }

    void step() {
        for (int changes = between(1, 3); changes > 0; --changes)
            changeSource();
        const RunRequest request = randomRequest();
        const LedgerRows before = m_ledger.read("m");
        const std::map<int, Outcome> outcomes = run(request);
        const LedgerRows after = m_ledger.read("m");
        const LedgerRows fresh = m_ledger.expected(m_ledger.read("t"));
        SCOPED_TRACE(m_story);
        if (request.fullRefresh && !before.empty()) {
            EXPECT_THAT(after, testing::AnyOf(before, fresh));
        }
        for (int day = 1; day <= ledgerDays; ++day) {
            SCOPED_TRACE(fmt::format("day {}", day));
            const LedgerRows old = rowsOfDay(before, day);
            const LedgerRows now = rowsOfDay(after, day);
            EXPECT_THAT(now, testing::AnyOf(old, rowsOfDay(fresh, day)));
            EXPECT_TRUE(request.allowDelete || old.empty() || !now.empty());
            const auto outcome = outcomes.find(day);
            if (m_rebuilt)
                continue;
            if (outcome == outcomes.end() || outcome->second == Outcome::Held) {
                EXPECT_EQ(now, old);
            } else if (outcome->second == Outcome::Succeeded) {
                EXPECT_EQ(now, rowsOfDay(fresh, day));
            }
        }
    }

    void finish() const {
        SCOPED_TRACE(m_story);
        mendSource();
        const RunRequest all{
            .command = Command::Backfill, .batchList = dayList(1, ledgerDays), .allowDelete = true};
        EXPECT_EQ(m_ledger.project.run(all).outcome, Outcome::Succeeded);
        const LedgerRows backfilled = m_ledger.read("m");
        EXPECT_EQ(backfilled, m_ledger.expected(m_ledger.read("t")));
        m_ledger.warehouse.execute("drop table m");
        EXPECT_EQ(m_ledger.project.run().outcome, Outcome::Succeeded);
        EXPECT_EQ(backfilled, m_ledger.read("m"));
    }

private:
    int between(int least, int most) { return least + static_cast<int>(m_random() % (most - least + 1)); }

    void load(int first, int last) {
        LedgerRows rows;
        for (int day = first; day <= last; ++day) {
            for (int count = between(1, 3); count > 0; --count)
                rows.emplace(day * 1000 + ++m_serials[day], between(0, 99));
        }
        m_ledger.insert(rows);
    }

    void mendSource() const { m_ledger.warehouse.execute("update t set v = 1 where v < 0"); }

    void changeSource() {
        const int day = between(1, ledgerDays);
        const std::string inDay = fmt::format("id between {0}000 and {0}999", day);
        const std::array changes{"update t set v = v + 1 where v >= 0",
                                 "update t set v = v + 1 where v >= 0 and id % 2 = 0",
                                 "delete from t where {} and id % 2 = 0", "delete from t where {}",
                                 "update t set v = -9223372036854775807 - 1 where {}"};
        const auto choice = static_cast<std::size_t>(between(0, 8));
        if (choice < changes.size())
            m_ledger.warehouse.execute(fmt::format(fmt::runtime(changes.at(choice)), inDay));
        else if (choice == changes.size())
            mendSource();
        else
            load(day, std::min(ledgerDays, day + 5));
    }

    RunRequest randomRequest() {
        const int kind = between(0, 7);
        const int first = between(0, 1) == 0 ? 1 : between(1, ledgerDays);
        const int last = between(0, 1) == 0 ? ledgerDays : between(first, ledgerDays);
        RunRequest request{.command = kind < 3   ? Command::Run
                                      : kind < 5 ? Command::Retry
                                                 : Command::Backfill,
                           .fullRefresh = kind == 1 || kind == 2,
                           .allowDelete = between(0, 3) == 0,
                           .preview = between(0, 1) == 0};
        if (request.command == Command::Backfill)
            request.batchList = dayList(first, last);
        m_story += fmt::format("\n{} {}{}{}", commandName(request.command), request.batchList,
                               request.fullRefresh ? " --full-refresh" : "",
                               request.allowDelete ? " --allow-delete" : "");
        return request;
    }

    /// Gives the last outcome of each day that was tried.
    std::map<int, Outcome> run(const RunRequest& request) {
        Mishap mishap{static_cast<Mishap::Kind>(between(0, 5))};
        Workspace workspace = m_ledger.project.open(request.fullRefresh);
        mishap.statementsLeft = -1;
        workspace.connect = [&mishap, real = workspace.connect](Access access, std::stop_token stop) {
            return real(access, std::move(stop)).map([&](std::unique_ptr<Connection> connection) {
                return std::unique_ptr<Connection>(std::make_unique<Unlucky>(std::move(connection), mishap));
            });
        };
        const PreparedRun prepared = must(prepareRun(workspace, request));
        mishap.statementsLeft = between(0, between(0, 1) == 0 ? 25 : 70);
        m_story += fmt::format(", mishap {} at statement {}", static_cast<int>(mishap.kind),
                               mishap.statementsLeft.load());
        std::map<int, Outcome> outcomes;
        m_rebuilt = false;
        const auto note = [&](const RunEvent& event) {
            if (const auto* job = std::get_if<JobStarted>(&event))
                m_rebuilt = !job->rebuildTable.empty();
            if (const auto* step = std::get_if<StepFinished>(&event)) {
                for (const Attempt& attempt : step->attempts)
                    outcomes[dayOfBatch(attempt.batch)] = attempt.outcome;
            }
        };
        m_story += fmt::format(
            ": {}",
            outcomeName(must(executeRun(workspace, prepared, note, mishap.stop.get_token())).outcome));
        return outcomes;
    }

    std::mt19937 m_random;
    Ledger m_ledger;
    std::map<int, int> m_serials;
    std::string m_story;
    bool m_rebuilt = false; ///< The last run wrote to a table aside.
};

using Sequences = testing::TestWithParam<Engine>;

/// DAYBOOK_SEQUENCES sets how many seeds each warehouse gets.
TEST_P(Sequences, EveryBatchIsWhollyOldOrWhollyNew) {
    const int seeds = std::max(ledgerModels, qEnvironmentVariableIntValue("DAYBOOK_SEQUENCES"));
    for (int index = 0; index < seeds && !HasFailure(); ++index) {
        const unsigned seed = static_cast<unsigned>(GetParam()) * 1'000'000 + index;
        SCOPED_TRACE(fmt::format("seed {}", seed));
        Sequence sequence(GetParam(), seed);
        for (int step = 0; step < 10 && !HasFailure(); ++step)
            sequence.step();
        sequence.finish();
    }
}

INSTANTIATE_TEST_SUITE_P(On, Sequences, testing::ValuesIn(allEngines), testing::PrintToStringParamName());

} // namespace
} // namespace daybook::test
