#include "ui/calendar/picks.h"

namespace daybook {

const BatchSet& Picks::of(const std::string& node) const {
    static const BatchSet none;
    const auto found = m_picked.find(node);
    return found == m_picked.end() ? none : found->second;
}

std::int64_t Picks::size() const {
    std::int64_t total = 0;
    for (const auto& [node, batches] : m_picked)
        total += batches.size();
    return total;
}

void Picks::set(const Picked& picked) {
    m_anchor.reset();
    publish(picked);
}

void Picks::select(const Spot& spot) {
    anchorAt(spot, false, {});
}

void Picks::toggle(const Spot& spot) {
    anchorAt(spot, of(spot.calendar->node).contains(spot.batches.first), m_picked);
}

void Picks::anchorAt(const Spot& spot, bool removes, Picked before) {
    m_anchor = {spot.calendar->node, spot.calendar->timeline.window(spot.batches), removes,
                std::move(before)};
    extendTo(spot);
}

void Picks::extendTo(const Spot& spot) {
    const auto from =
        m_anchor ? std::ranges::find(m_calendars, m_anchor->node, &Calendar::node) : m_calendars.end();
    const auto to = std::ranges::find(m_calendars, spot.calendar->node, &Calendar::node);
    if (to == m_calendars.end())
        return;
    if (from == m_calendars.end())
        return select(spot);
    const Window end = spot.calendar->timeline.window(spot.batches);
    const Window swept{std::min(end.start, m_anchor->window.start), std::max(end.end, m_anchor->window.end)};
    Picked picked = m_anchor->before;
    for (auto calendar = std::min(from, to); calendar <= std::max(from, to); ++calendar) {
        const BatchRange range = calendar->timeline.covering(swept);
        if (m_anchor->removes)
            picked[calendar->node].remove(range);
        else
            picked[calendar->node].add(range);
    }
    publish(picked);
}

void Picks::dropWhatIsGone() {
    Picked kept = m_picked;
    for (const ShownCalendar& calendar : m_calendars)
        if (const auto was = m_timelines.find(calendar.node);
            was != m_timelines.end() && was->second != calendar.timeline) {
            kept.erase(calendar.node);
            m_anchor.reset();
        }
    publish(kept);
}

void Picks::publish(const Picked& picked) {
    Picked kept;
    m_timelines.clear();
    for (const ShownCalendar& calendar : m_calendars)
        if (const auto found = picked.find(calendar.node); found != picked.end())
            if (BatchSet batches = found->second.within(calendar.range); !batches.empty()) {
                kept[calendar.node] = std::move(batches);
                m_timelines[calendar.node] = calendar.timeline;
            }
    if (kept == m_picked)
        return;
    m_picked = std::move(kept);
    emit changed();
}

} // namespace daybook
