#include "dialect/sqlite/sqlite_time.h"

#include "dialect/standard/time_sql.h"

#include <fmt/format.h>

namespace daybook {
namespace {

/// SQLite rounds 59.9995 seconds up, perhaps into the next day. This keeps the second and spoils the
/// fraction.
std::string unrounded(std::string_view column) {
    return fmt::format("replace({}, '.9', '.0')", column);
}

std::string hasOffset(std::string_view column) {
    return fmt::format("{} glob '*:*[Zz+-]*'", column);
}

/// A column of type TEXT holds numbers as digits; this is true of those too.
std::string isNumber(std::string_view column) {
    return fmt::format("{0} = {0} + 0", column);
}

/// The bounds have no seconds and datetime() does, so the upper one sorts before its own moment.
std::string textBetween(std::string_view column, WallTime from, WallTime to) {
    const auto bound = [](WallTime time) {
        return timeText(time).substr(0, time == std::chrono::floor<std::chrono::days>(time) ? 10 : 16);
    };
    return fmt::format("datetime({}) between '{}' and '{}'", unrounded(column), bound(from), bound(to));
}

std::string textInWindow(std::string_view column, const Bound& from, const Bound& to, bool utc) {
    constexpr std::chrono::hours widestOffset(15);
    const WallTime utcFrom(from.instant.time_since_epoch());
    const WallTime utcTo(to.instant.time_since_epoch());
    const std::string instants = textBetween(column, utcFrom, utcTo);
    const std::string exact = utc ? instants
                                  : fmt::format("iif({}, {}, {})", hasOffset(column), instants,
                                                textBetween(column, from.wall, to.wall));
    return fmt::format("{} between '{}' and '{}' and {}", column, dateText(utcFrom - widestOffset),
                       dateText(utcTo + widestOffset + std::chrono::days(1)), exact);
}

std::string numberInWindow(std::string_view column, std::int64_t from, std::int64_t to) {
    const std::string exact = fmt::format("cast({} as integer) between {} and {}", column, from, to - 1);
    // A TEXT column compares the bounds as text, which keeps their order only if they are equally long.
    // Those of five digits or more are also above any date's leading year.
    const bool indexable = from >= 10000 && fmt::formatted_size("{}", from) == fmt::formatted_size("{}", to);
    return indexable ? fmt::format("{} between {} and {} and {}", column, from, to, exact)
                     : fmt::format("{} and {}", isNumber(column), exact);
}

/// Division rounds towards zero, so times before 1970 are first made positive.
std::string slotOf(std::string_view seconds, int slot) {
    return fmt::format("({0} + {1}) / {2} * {2} - {1}", seconds, std::int64_t{86400} * 1'000'000, slot);
}

} // namespace

std::string sqliteInWindow(std::string_view column, const Window& window, const TimeZone& zone) {
    const Bound from(window.start, zone);
    const Bound to(window.end, zone);
    return fmt::format("({} or {})", textInWindow(column, from, to, zone.isUtc()),
                       numberInWindow(column, from.epochSeconds(), to.epochSeconds()));
}

std::string sqliteBatchKey(std::string_view column, const Timeline& timeline) {
    const int slot = slotSeconds(timeline);
    const std::string text = unrounded(column);
    const std::string wall = timeline.grain == Grain::Hour ? fmt::format("substr(datetime({}), 1, 13)", text)
                                                           : fmt::format("date({})", text);
    const std::string instants = timeline.zone.isUtc() ? ""
                                                       : fmt::format(" when {} then {}", hasOffset(column),
                                                                     slotOf("unixepoch(" + text + ")", slot));
    return fmt::format("case when {} then {}{} else {} end", isNumber(column),
                       slotOf(fmt::format("cast({} as integer)", column), slot), instants, wall);
}

} // namespace daybook
