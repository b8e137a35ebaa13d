#include "ui/calendar/shown_calendar.h"

namespace daybook {

namespace {

constexpr std::size_t milestoneStep = 64;

} // namespace

void Totals::add(const Cell& cell) {
    ++states[static_cast<std::size_t>(cell.state())];
    rows += cell.rows.value_or(0);
}

void Totals::add(const Totals& other, std::int64_t times) {
    for (std::size_t state = 0; state < states.size(); ++state)
        states[state] += times * other.states[state];
    rows += times * other.rows;
}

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

Totals ShownCalendar::totalsBefore(Batch batch) const {
    if (batch > range.last)
        return m_totals;
    const auto end = placeOf(batch);
    Totals totals = m_milestones[end / milestoneStep];
    for (std::size_t i = end - end % milestoneStep; i < end; ++i)
        totals.add(cells[i]);
    return totals;
}

Totals ShownCalendar::totalsOf(BatchRange batches) const {
    batches = batches.within(range);
    Totals totals;
    if (batches.size() > static_cast<std::int64_t>(milestoneStep)) {
        totals = totalsBefore(batches.last + 1);
        totals.add(totalsBefore(batches.first), -1);
    } else {
        for (Batch batch = batches.first; batch <= batches.last; ++batch)
            totals.add(cell(batch));
    }
    return totals;
}

Batch ShownCalendar::worstOf(BatchRange batches) const {
    batches = batches.within(range);
    const auto first = looks.begin() + (batches.first - range.first);
    return batches.first + (std::max_element(first, first + batches.size()) - first);
}

void ShownCalendar::takeIn(const std::vector<Attempt>& attempts) {
    for (const Attempt& attempt : attempts) {
        if (!range.contains(attempt.batch))
            continue;
        Cell& changed = cells[placeOf(attempt.batch)];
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
    m_totals = {};
    m_milestones.clear();
    looks.clear();
    for (const Cell& each : cells) {
        if (looks.size() % milestoneStep == 0)
            m_milestones.push_back(m_totals);
        m_totals.add(each);
        looks.push_back(needsAttention(each) ? Look::Failed : lookOf(each.state()));
    }
}

} // namespace daybook
