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

/// What some batches add up to.
struct Totals {
    std::array<std::int64_t, 6> states{};
    std::int64_t rows = 0;

    std::int64_t of(State state) const { return states[static_cast<std::size_t>(state)]; }
    void add(const Cell& cell);
    void add(const Totals& other, std::int64_t times = 1);
};

/// A calendar, with what painting would otherwise work out at each frame.
struct ShownCalendar : Calendar {
    explicit ShownCalendar(Calendar calendar);

    BatchSet gaps;
    BatchSet failed;         ///< Those that need attention.
    std::vector<Look> looks; ///< One for each cell.

    BatchSet queued;
    BatchSet running;

    std::int64_t total(State state) const { return m_totals.of(state); }
    /// Of those of the batches that are in the calendar. Its cost does not grow with their number.
    Totals totalsOf(BatchRange batches) const;
    /// The batch of the greatest look among those of the range that are in the calendar, which must be some.
    Batch worstOf(BatchRange batches) const;
    /// Shows what attempts did, until the next count.
    void takeIn(const std::vector<Attempt>& attempts);

private:
    void summarise();
    Totals totalsBefore(Batch batch) const;

    Totals m_totals;
    std::vector<Totals> m_milestones; ///< The running totals, at even steps.
};

} // namespace daybook
