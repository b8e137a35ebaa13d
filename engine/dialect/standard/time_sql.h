#pragma once

#include "batch/timeline.h"

/// What every warehouse's time predicates are made of.
namespace daybook {

/// One end of a window, as each kind of column has to be compared with it.
struct Bound {
    Bound(Instant time, const TimeZone& zone);

    Instant instant;
    /// Midnight for the start of a day, even one whose midnight a clock change skips.
    WallTime wall;

    bool startsDay() const;
    /// The first date whose midnight is not before the bound.
    std::string date() const;
    std::string wallText() const { return timeText(wall); }
    /// `2024-10-06 00:00:00+09:00`
    std::string instantText() const;
    std::string offset() const;
    std::int64_t epochSeconds() const;
};

/// A column or expression, in parentheses unless it is a plain name.
std::string operand(std::string_view sql);
/// Whether the SQL is only a name, perhaps quoted or qualified.
bool isPlainName(std::string_view sql);

/// `column >= from and column < to`
std::string halfOpen(std::string_view column, std::string_view from, std::string_view to);

/// The longest stretch of seconds since 1970 that never spans two of the timeline's batches.
int slotSeconds(const Timeline& timeline);

/// Whether the zone's offset has not changed since 1970.
bool hasFixedOffset(const TimeZone& zone);

} // namespace daybook
