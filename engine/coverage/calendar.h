#pragma once

#include "batch/batch_set.h"
#include "coverage/state.h"
#include "plan/outcome.h"

namespace daybook {

/// One batch of a calendar.
struct Cell {
    Reason reason = Reason::NotCounted;
    bool otherSql = false;    ///< Outdated, even if its state is stale.
    std::uint16_t parent = 0; ///< Among Calendar::parents, where the reason names one.
    std::optional<Outcome> lastAttempt;
    std::optional<std::int64_t> rows;
    std::optional<std::int64_t> inputRows;
    std::int64_t inputRowsBefore = 0; ///< At its baseline.

    State state() const { return stateOf(reason); }
    /// Its last attempt ended, and not in success.
    bool troubled() const {
        return lastAttempt && *lastAttempt != Outcome::Running && !isSuccess(*lastAttempt);
    }
};

struct InputCounts {
    std::string name;
    std::vector<std::int64_t> rows; ///< One for each cell.
    std::int64_t undated = 0;
};

/// What the warehouse holds of one batched model.
struct Calendar {
    std::string node; ///< dbt's unique id.
    std::string name;
    Timeline timeline;
    BatchRange range;
    std::vector<Cell> cells;   ///< One for each batch of the range.
    std::optional<Batch> open; ///< The batch that has not ended yet.
    BatchRange lookback;       ///< What a scheduled run builds; empty unless the model is microbatch.
    std::vector<InputCounts> inputs;
    std::string absentInput;          ///< The name of one that does not exist.
    std::vector<std::string> parents; ///< The names of the nearest batched models upstream.
    std::int64_t undated = 0;         ///< The table's rows whose time is NULL or unreadable.
    std::int64_t outside = 0;         ///< The table's rows before or after the range.
    bool tableExists = false;
    std::optional<Instant> countedAt;
    bool needsScan = false;          ///< Some counts would cost money, and wait for consent.
    std::optional<Diagnostic> error; ///< Why it could not be counted, or not wholly.

    /// Among the cells. The batch must be in the range.
    std::size_t placeOf(Batch batch) const { return static_cast<std::size_t>(batch - range.first); }
    const Cell& cell(Batch batch) const { return cells[placeOf(batch)]; }

    template <class Test>
    BatchSet where(Test test) const {
        BatchSet found;
        for (Batch batch = range.first; batch <= range.last; ++batch)
            if (test(cell(batch)))
                found.add(batch);
        return found;
    }

    BatchSet inState(State state) const;
    /// Missing or stale, and no longer open.
    BatchSet gaps() const;
    /// The batch's state in a sentence, with its counts.
    std::string explain(Batch batch) const;
};

} // namespace daybook
