#include "dialect/standard/time_sql.h"

#include <fmt/format.h>

#include <algorithm>

namespace daybook {
namespace {

/// Samples each season from 1970 to 2040.
template <class Test>
bool everyOffset(const TimeZone& zone, Test test) {
    using namespace std::chrono;
    for (Instant time; time < Instant(years(70)); time += days(45))
        if (!test(zone.offsetAt(time)))
            return false;
    return true;
}

} // namespace

Bound::Bound(Instant time, const TimeZone& zone) : instant(time), wall(zone.wallTime(time)) {
    if (const WallTime midnight = std::chrono::floor<std::chrono::days>(wall); zone.instant(midnight) == time)
        wall = midnight;
}

bool Bound::startsDay() const {
    return wall == std::chrono::floor<std::chrono::days>(wall);
}

std::string Bound::date() const {
    return dateText(std::chrono::ceil<std::chrono::days>(wall));
}

std::string Bound::offset() const {
    return offsetText(
        std::chrono::floor<std::chrono::seconds>(wall.time_since_epoch() - instant.time_since_epoch()));
}

std::string Bound::instantText() const {
    return wallText() + offset();
}

std::int64_t Bound::epochSeconds() const {
    return std::chrono::floor<std::chrono::seconds>(instant).time_since_epoch().count();
}

bool isPlainName(std::string_view sql) {
    char quote = 0;
    return std::ranges::all_of(sql, [&](char c) {
        if (quote != 0 || c == '"' || c == '`') {
            quote = quote == 0 ? c : quote == c ? '\0' : quote;
            return true;
        }
        const auto byte = static_cast<unsigned char>(c);
        return byte >= 0x80 || std::isalnum(byte) || c == '_' || c == '.' || c == '$';
    });
}

std::string operand(std::string_view sql) {
    return isPlainName(sql) ? std::string(sql) : fmt::format("({})", sql);
}

std::string halfOpen(std::string_view column, std::string_view from, std::string_view to) {
    return fmt::format("{0} >= {1} and {0} < {2}", column, from, to);
}

int slotSeconds(const Timeline& timeline) {
    for (const int seconds : {86400, 3600, 900}) {
        const bool fits = seconds <= 3600 || timeline.grain != Grain::Hour;
        if (fits && everyOffset(timeline.zone, [&](auto offset) { return offset.count() % seconds == 0; }))
            return seconds;
    }
    return 30;
}

bool hasFixedOffset(const TimeZone& zone) {
    return everyOffset(zone, [first = zone.offsetAt({})](auto offset) { return offset == first; });
}

} // namespace daybook
