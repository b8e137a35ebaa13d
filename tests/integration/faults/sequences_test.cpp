#include "ledger.h"
#include "mishap.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace daybook::test {
namespace {

/// Plays one seed's changes to the source and runs of the model.
class Sequence {
public:
    Sequence(Engine engine, unsigned seed)
        : m_dice(seed), m_ledger(engine, static_cast<LedgerModel>(seed % ledgerModels)) {
        load(1, ledgerDays);
    }

    void step() {
        for (int changes = m_dice.between(1, 3); changes > 0; --changes)
            changeSource();
        RunRequest request = m_dice.anyRequest();
        request.allowDelete = m_dice.between(0, 3) == 0;
        const LedgerRows before = m_ledger.read("m");
        const std::map<int, Outcome> outcomes = run(request);
        const LedgerRows after = m_ledger.read("m");
        const LedgerRows fresh = m_ledger.expected(m_ledger.read("t"));
        SCOPED_TRACE(m_dice.story());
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
        SCOPED_TRACE(m_dice.story());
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
    void load(int first, int last) {
        LedgerRows rows;
        for (int day = first; day <= last; ++day) {
            for (int count = m_dice.between(1, 3); count > 0; --count)
                rows.emplace(day * 1000 + ++m_serials[day], m_dice.between(0, 99));
        }
        m_ledger.insert(rows);
    }

    void mendSource() const { m_ledger.warehouse.execute("update t set v = 1 where v < 0"); }

    void changeSource() {
        const int day = m_dice.between(1, ledgerDays);
        const std::string inDay = fmt::format("id between {0}000 and {0}999", day);
        const std::array changes{"update t set v = v + 1 where v >= 0",
                                 "update t set v = v + 1 where v >= 0 and id % 2 = 0",
                                 "delete from t where {} and id % 2 = 0", "delete from t where {}",
                                 "update t set v = -9223372036854775807 - 1 where {}"};
        const auto choice = static_cast<std::size_t>(m_dice.between(0, 8));
        if (choice < changes.size())
            m_ledger.warehouse.execute(fmt::format(fmt::runtime(changes.at(choice)), inDay));
        else if (choice == changes.size())
            mendSource();
        else
            load(day, std::min(ledgerDays, day + 5));
    }

    /// Gives the last outcome of each day that was tried.
    std::map<int, Outcome> run(const RunRequest& request) {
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
        m_dice.runWithMishap(m_ledger.project, request, note);
        return outcomes;
    }

    Dice m_dice;
    Ledger m_ledger;
    std::map<int, int> m_serials;
    bool m_rebuilt = false; ///< The last run wrote to a table aside.
};

using Sequences = testing::TestWithParam<Engine>;

/// DAYBOOK_SEQUENCES sets how many seeds each warehouse gets.
int seedsWanted() {
    return std::max(ledgerModels, qEnvironmentVariableIntValue("DAYBOOK_SEQUENCES"));
}

TEST_P(Sequences, EveryBatchIsWhollyOldOrWhollyNew) {
    for (int index = 0; index < seedsWanted() && !HasFailure(); ++index) {
        const unsigned seed = static_cast<unsigned>(GetParam()) * 1'000'000 + index;
        SCOPED_TRACE(fmt::format("seed {}", seed));
        Sequence sequence(GetParam(), seed);
        for (int step = 0; step < 10 && !HasFailure(); ++step)
            sequence.step();
        sequence.finish();
    }
}

/// The source keeps every version of a row, and a version's v is its day.
TEST_P(Sequences, AKeyIsNeverDoubledLostOrTakenBack) {
    for (int seed = 0; seed < std::max(1, seedsWanted() / ledgerModels) && !HasFailure(); ++seed) {
        Dice dice(seed);
        const Ledger ledger(GetParam(), LedgerModel::KeyedCopy);
        std::set<std::pair<std::int64_t, std::int64_t>> versions;
        for (int step = 0; step < 10 && !HasFailure(); ++step) {
            for (int count = 0; count < 5; ++count) {
                const int id = dice.between(1, 12);
                const int day = dice.between(1, ledgerDays);
                if (versions.emplace(id, day).second)
                    ledger.warehouse.execute(
                        fmt::format("insert into t values ({0}, '2024-10-{1:02} 06:00:00', {1})", id, day));
            }
            const LedgerRows before = ledger.read("m");
            dice.runWithMishap(ledger.project, dice.anyRequest(), {});
            const LedgerRows after = ledger.read("m");
            SCOPED_TRACE(fmt::format("seed {}{}", seed, dice.story()));
            for (const auto& [id, day] : before)
                EXPECT_THAT(after, testing::Contains(testing::Pair(id, testing::Ge(day))));
            for (const auto& [id, day] : after)
                EXPECT_EQ(after.count(id), 1U);
        }
        const RunSummary all =
            ledger.project.run({.command = Command::Backfill, .batchList = dayList(1, ledgerDays)});
        EXPECT_EQ(all.outcome, Outcome::Succeeded)
            << "seed " << seed << dice.story() << all.jobs.at(0).message;
        EXPECT_EQ(ledger.read("m"), ledger.read("(select id, max(v) as v from t group by id) latest"));
    }
}

INSTANTIATE_TEST_SUITE_P(On, Sequences, testing::ValuesIn(allEngines), testing::PrintToStringParamName());

} // namespace
} // namespace daybook::test
