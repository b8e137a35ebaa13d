#pragma once

#include "coverage/calendar.h"

namespace daybook::test {

/// A counted calendar with two rows in each batch of a list such as `2024-09-01..2024-10-11`, less the
/// missing.
inline Calendar madeCalendar(const std::string& name, const Timeline& timeline, std::string_view batches,
                             std::string_view missing = {}) {
    Calendar calendar{
        .node = name, .name = name, .timeline = timeline, .range = parseBatchList(batches, timeline)->span()};
    const BatchSet gaps = *parseBatchList(missing, timeline);
    for (Batch batch = calendar.range.first; batch <= calendar.range.last; ++batch)
        calendar.cells.push_back(gaps.contains(batch)
                                     ? Cell{.reason = Reason::NoRows, .rows = 0, .inputRows = 2}
                                     : Cell{.reason = Reason::HasRows, .rows = 2, .inputRows = 2});
    calendar.inputs = {{"orders", std::vector<std::int64_t>(calendar.cells.size(), 2)}};
    calendar.lookback = {calendar.range.last - 1, calendar.range.last};
    calendar.countedAt = systemNow();
    calendar.tableExists = true;
    return calendar;
}

} // namespace daybook::test
