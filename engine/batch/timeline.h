#pragma once

#include "base/time_zone.h"

#include <algorithm>
#include <cstdint>

namespace daybook {

enum class Grain { Hour, Day, Month, Year };

std::optional<Grain> parseGrain(std::string_view text);
std::string_view grainName(Grain grain);

/// From `start`, inclusive, to `end`, exclusive.
struct Window {
    Instant start;
    Instant end;

    bool overlaps(const Window& other) const { return start < other.end && other.start < end; }
    auto operator<=>(const Window&) const = default;
};

/// A batch's place on its timeline: hours, days, months or years since the start of 1970.
using Batch = std::int64_t;

/// Adjacent batches from `first` to `last`, both inclusive.
struct BatchRange {
    Batch first = 0;
    Batch last = -1;

    bool empty() const { return last < first; }
    std::int64_t size() const { return empty() ? 0 : last - first + 1; }
    bool contains(Batch batch) const { return first <= batch && batch <= last; }
    BatchRange within(BatchRange bounds) const {
        return {std::max(first, bounds.first), std::min(last, bounds.last)};
    }
    bool operator==(const BatchRange&) const = default;
};

/// The most batches of one model that a plan or a calendar may hold: over a century of hours.
inline constexpr std::int64_t maxBatches = 1'000'000;

/// How one model cuts time into batches.
struct Timeline {
    Grain grain = Grain::Day;
    TimeZone zone;

    Batch batchAt(Instant time) const;
    /// The batch of a date or wall-clock value. A repeated hour belongs to its second occurrence, whose
    /// wall-clock bounds are the ones that hold it.
    Batch batchAt(WallTime time) const;
    Window window(Batch batch) const { return window({batch, batch}); }
    Window window(BatchRange range) const;
    /// The fewest whole batches that cover the window.
    BatchRange covering(const Window& window) const;

    /// `2024-10-06T13`, `2024-10-06`, `2024-10` or `2024`. A repeated hour carries its offset.
    std::string id(Batch batch) const;
    /// The batches of an id: one, or all within it where the id is of a coarser grain.
    Result<BatchRange> parseId(std::string_view id) const;

    /// The batch of a key by which a warehouse grouped rows: a date or wall-clock time, or an instant as
    /// whole seconds since 1970.
    std::optional<Batch> batchOfKey(std::string_view key) const;

    /// What a scheduled run builds: now's batch and `lookback` before it. On a boundary, now's batch is the
    /// one that has just ended.
    BatchRange recent(Instant now, int lookback) const;

    /// Days for hours, months for days, and years for months. Not for years.
    Timeline coarser() const { return {static_cast<Grain>(static_cast<int>(grain) + 1), zone}; }

    bool operator==(const Timeline&) const = default;
};

} // namespace daybook
