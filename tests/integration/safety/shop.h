#pragma once

#include "support/five_days.h"

#include <gmock/gmock.h>

namespace daybook::test {

using Ids = std::vector<std::int64_t>;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// The source of `addFiveDays`, whose model is `m`.
class Shop : public testing::TestWithParam<Engine> {
protected:
    static constexpr std::string_view keyed = "unique_key='id'";
    static constexpr std::string_view copy = "select id, ts, abs(v) as v from $t";
    static inline const Ids allIds{11, 12, 21, 22, 31, 32, 41, 42, 51, 52};

    Shop() { addFiveDays(warehouse, project); }

    void model(std::string_view select = copy, std::string_view config = keyed,
               std::string_view name = "m") const {
        project.model(name, modelOfFiveDays(select, config));
    }
    /// The same, built from its beginning.
    void build(std::string_view select = copy, std::string_view config = keyed) const;

    static RunRequest backfillOf(std::string batches);
    /// Days of October, both inclusive.
    RunSummary backfill(int first, int last, bool allowDelete = false) const;
    RunSummary backfill(int day) const { return backfill(day, day); }
    RunSummary retry() const { return project.run({.command = Command::Retry}); }

    void sql(std::string_view statements) const { warehouse.execute(statements); }
    void poison(int id) const { poisonRow(warehouse, id); }
    Ids ids(std::string_view where = "true", std::string_view table = "m") const;
    /// An expression for `ts` moved by some hours.
    std::string shifted(int hours) const;
    std::string dayOf(std::string_view time) const;
    bool on(Engine engine) const { return GetParam() == engine; }

    TestWarehouse warehouse{GetParam()};
    TestProject project{warehouse};
};

std::string heldBatches(const RunSummary& run);
/// Waits, for a minute at most.
bool eventually(const std::function<bool()>& condition);

MATCHER_P(EndsAs, outcome, std::string(outcomeName(outcome))) {
    *result_listener << outcomeName(arg.outcome) << ": " << messages(arg);
    return arg.outcome == outcome;
}

inline auto succeeds() {
    return EndsAs(Outcome::Succeeded);
}

inline auto fails() {
    return EndsAs(Outcome::Failed);
}

inline auto isHeld() {
    return EndsAs(Outcome::Held);
}

} // namespace daybook::test

namespace daybook {

inline std::ostream& operator<<(std::ostream& stream, const RunSummary& run) {
    return stream << "run " << run.id;
}

} // namespace daybook

#define SHOP_SUITE(name, ...)                                                                                \
    INSTANTIATE_TEST_SUITE_P(On, name, testing::ValuesIn(__VA_ARGS__), testing::PrintToStringParamName())
