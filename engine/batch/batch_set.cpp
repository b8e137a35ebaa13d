#include "batch/batch_set.h"

#include "base/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace daybook {

void BatchSet::add(BatchRange range) {
    if (range.empty())
        return;
    const auto from = std::ranges::lower_bound(m_ranges, range.first - 1, {}, &BatchRange::last);
    const auto to = std::ranges::upper_bound(m_ranges, range.last + 1, {}, &BatchRange::first);
    if (from < to)
        range = {std::min(range.first, from->first), std::max(range.last, std::prev(to)->last)};
    m_ranges.insert(m_ranges.erase(from, to), range);
}

void BatchSet::add(const BatchSet& other) {
    for (const BatchRange range : std::vector(other.m_ranges))
        add(range);
}

void BatchSet::remove(BatchRange range) {
    const auto from = std::ranges::lower_bound(m_ranges, range.first, {}, &BatchRange::last);
    const auto to = std::ranges::upper_bound(m_ranges, range.last, {}, &BatchRange::first);
    if (range.empty() || from >= to)
        return;
    const BatchRange before{from->first, range.first - 1};
    const BatchRange after{range.last + 1, std::prev(to)->last};
    m_ranges.erase(from, to);
    add(before);
    add(after);
}

void BatchSet::remove(const BatchSet& other) {
    for (const BatchRange range : std::vector(other.m_ranges))
        remove(range);
}

std::int64_t BatchSet::size() const {
    std::int64_t total = 0;
    for (const BatchRange& range : m_ranges)
        total += range.size();
    return total;
}

bool BatchSet::contains(Batch batch) const {
    const auto found = std::ranges::lower_bound(m_ranges, batch, {}, &BatchRange::last);
    return found != m_ranges.end() && found->contains(batch);
}

BatchRange BatchSet::span() const {
    return empty() ? BatchRange{} : BatchRange{m_ranges.front().first, m_ranges.back().last};
}

BatchSet BatchSet::within(BatchRange range) const {
    BatchSet result;
    for (const BatchRange& own : m_ranges)
        result.add(own.within(range));
    return result;
}

std::vector<Batch> BatchSet::batches() const {
    std::vector<Batch> all;
    for (const BatchRange& range : m_ranges)
        for (Batch batch = range.first; batch <= range.last; ++batch)
            all.push_back(batch);
    return all;
}

Result<BatchSet> parseBatchList(std::string_view text, const Timeline& timeline) {
    BatchSet batches;
    for (const std::string_view item : split(text, ",")) {
        if (trim(item).empty())
            continue;
        const auto ends = split(item, "..");
        if (ends.size() > 2)
            return fail(fmt::format("'{}' has more than two ends", trim(item)),
                        "Write a range as FIRST..LAST.");
        TRY_ASSIGN(const BatchRange first, timeline.parseId(trim(ends.front())));
        TRY_ASSIGN(const BatchRange last, timeline.parseId(trim(ends.back())));
        if (last.last < first.first && ends.size() == 2)
            return fail(fmt::format("the range '{}' ends before it starts", trim(item)),
                        "Put the earlier batch first.");
        batches.add({first.first, last.last});
    }
    if (batches.size() > maxBatches)
        return fail(fmt::format("the list names {}; the limit is {}",
                                counted(batches.size(), "batch", "batches"),
                                counted(maxBatches, "batch", "batches")));
    return batches;
}

std::string batchListText(const BatchSet& batches, const Timeline& timeline) {
    return joinMapped(batches.ranges(), ",", [&](const BatchRange& range) {
        return range.size() == 1 ? timeline.id(range.first)
                                 : timeline.id(range.first) + ".." + timeline.id(range.last);
    });
}

} // namespace daybook
