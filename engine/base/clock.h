#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace daybook {

using Duration = std::chrono::microseconds;
using Instant = std::chrono::sys_time<Duration>;
/// What a clock on the wall shows, in no zone.
using WallTime = std::chrono::local_time<Duration>;

Instant systemNow();

/// A time as it was written: with its offset from UTC only if it had one.
struct WrittenTime {
    WallTime wall;
    std::optional<std::chrono::seconds> offset;
};

/// Reads `2024-10-06`, optionally followed by a space or `T`, `13[:00[:00[.5]]]`, and `Z` or an offset.
std::optional<WrittenTime> parseTime(std::string_view text);

/// `2024-10-06`
std::string dateText(WallTime time);
/// `2024-10-06 13:00:00`
std::string timeText(WallTime time);
/// `2024-10-06T13:00:00Z`
std::string utcText(Instant time);
/// `+09:00`
std::string offsetText(std::chrono::seconds offset);

} // namespace daybook
