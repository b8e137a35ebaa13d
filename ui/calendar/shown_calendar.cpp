#include "ui/calendar/shown_calendar.h"

namespace daybook {

Look lookOf(State state) {
    constexpr std::array looks{Look::Filled,   Look::Missing, Look::Stale,
                               Look::Outdated, Look::Empty,   Look::Unknown};
    return looks[static_cast<std::size_t>(state)];
}

bool needsAttention(const Cell& cell) {
    return cell.troubled() && cell.lastAttempt != Outcome::Cancelled && cell.lastAttempt != Outcome::Skipped;
}

ShownCalendar::ShownCalendar(Calendar calendar) : Calendar(std::move(calendar)) {
    summarise();
}

Batch ShownCalendar::worstOf(BatchRange batches) const {
    batches = clipped(batches, range);
    const auto first = looks.begin() + (batches.first - range.first);
    return batches.first + (std::max_element(first, first + batches.size()) - first);
}

void ShownCalendar::takeIn(const std::vector<Attempt>& attempts) {
    for (const Attempt& attempt : attempts) {
        if (!range.contains(attempt.batch))
            continue;
        Cell& changed = cells[static_cast<std::size_t>(attempt.batch - range.first)];
        if (attempt.outcome == Outcome::Succeeded) {
            const auto inputRows = attempt.inputs ? std::optional(attempt.inputs->rows) : changed.inputRows;
            const Reason none = inputRows == 0 ? Reason::NoInputRows : Reason::RunGaveNone;
            changed = {.reason = attempt.inserted > 0 ? Reason::HasRows : none,
                       .rows = attempt.inserted,
                       .inputRows = inputRows};
        }
        changed.lastAttempt = attempt.outcome;
    }
    summarise();
}

void ShownCalendar::summarise() {
    gaps = Calendar::gaps();
    failed = where(needsAttention);
    totals = {};
    looks.clear();
    for (const Cell& each : cells) {
        const State state = each.state();
        ++totals[static_cast<std::size_t>(state)];
        looks.push_back(needsAttention(each) ? Look::Failed : lookOf(state));
    }
}

} // namespace daybook
