#pragma once

#include "coverage/calendar.h"
#include "plan/events.h"

#include <array>

namespace daybook {

/// How a batch is drawn where there is room for one cue. Where batches share a pixel, the greatest shows.
enum class Look : std::uint8_t { Empty, Filled, Unknown, Outdated, Stale, Missing, Failed, Queued, Running };

Look lookOf(State state);

/// Whether its last attempt calls for the user. One that was cancelled or skipped does not.
bool needsAttention(const Cell& cell);

/// A calendar, with what painting would otherwise work out at each frame.
struct ShownCalendar : Calendar {
    explicit ShownCalendar(Calendar calendar);

    BatchSet gaps;
    BatchSet failed;         ///< Those that need attention.
    std::vector<Look> looks; ///< One for each cell.
    std::array<std::int64_t, 6> totals{};
    BatchSet queued;
    BatchSet running;

    std::int64_t total(State state) const { return totals[static_cast<std::size_t>(state)]; }
    /// The batch of the greatest look among those of the range that are in the calendar, which must be some.
    Batch worstOf(BatchRange batches) const;
    /// Shows what attempts did, until the next count.
    void takeIn(const std::vector<Attempt>& attempts);

private:
    void summarise();
};

/// The part of a range that lies within another.
inline BatchRange clipped(BatchRange range, BatchRange bounds) {
    return {std::max(range.first, bounds.first), std::min(range.last, bounds.last)};
}

} // namespace daybook
