#pragma once

#include "plan/tally.h"

namespace daybook {

/// What the table holds for a batch.
enum class State : std::uint8_t { Filled, Missing, Stale, Outdated, Empty, Unknown };

/// `filled`, `missing` and so on: the word on screen and in JSON.
std::string_view stateName(State state);

/// Why a batch is in its state. Each reason belongs to one state.
enum class Reason : std::uint8_t {
    HasRows,
    InputsExpired,
    NoRows,
    ParentMissing,
    InputCountChanged,
    InputRowsChanged,
    CountsDiffer,
    ParentRebuilt,
    ParentBehind,
    OtherSql,
    NoInputRows,
    RunGaveNone,
    KeysMoved,
    NotCounted,
    InputsNotCounted,
    NoDatedInputs,
};

State stateOf(Reason reason);

/// What a batch's present rows were made from.
struct Baseline {
    std::optional<Tally> inputs;
    std::string sqlDigest; ///< Empty if it is not known.
    Instant at;
    bool built = false; ///< By Daybook, rather than first seen by it.
};

/// All that is known of one batch.
struct BatchFacts {
    std::optional<std::int64_t> rows; ///< Nullopt until counted.
    std::optional<Tally> inputs;      ///< Nullopt until counted.
    bool hasDatedInputs = true;
    std::optional<Baseline> baseline;
    std::string_view sqlDigest; ///< Today's. Empty if the model does not compile.
    bool rowForRow = false;
    std::int64_t keysMoved = 0;  ///< Rows that runs have taken from it for later batches.
    std::int64_t superseded = 0; ///< Its input rows whose keys the table has in later batches.
    bool expiring = false;       ///< It lies where the inputs no longer keep all their rows.
    /// The worst state, missing or stale, of the batches upstream that overlap it.
    std::optional<State> parentGap;
    std::optional<Instant> parentBuilt;
};

Reason judge(const BatchFacts& facts);

/// Whether it was built from other SQL than today's, even if it is also stale.
bool builtFromOtherSql(const BatchFacts& facts);

} // namespace daybook
