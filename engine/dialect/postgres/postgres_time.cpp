#include "dialect/postgres/postgres_time.h"

#include "dialect/standard/time_sql.h"

#include <fmt/format.h>

namespace daybook {
namespace {

/// Text would be compared letter by letter, and `2024-10-06` sorts before its own midnight.
TimeColumn withTextParsed(const TimeColumn& column, const TimeZone& zone) {
    if (column.kind != TimeKind::NotTime)
        return {operand(column.sql), column.kind};
    return {fmt::format("(case when {0} ~ ':.*[Zz+-]' then {0}::timestamptz "
                        "else {0}::timestamp at time zone '{1}' end)",
                        operand(column.sql), zone.name()),
            TimeKind::Instant};
}

/// A date reads a bound of 13:00 as the midnight before. Where the column may be a date, the bound is
/// therefore the last moment before, which is right for every type.
std::string comparedWith(const TimeColumn& column, const Bound& bound, bool lower) {
    const std::string_view comparison = lower ? ">=" : "<";
    if (bound.startsDay() || column.kind == TimeKind::WallClock || column.kind == TimeKind::Instant)
        return fmt::format("{} {} '{}'", column.sql, comparison, bound.instantText());
    if (column.kind == TimeKind::Date)
        return fmt::format("{} {} '{}'", column.sql, comparison, bound.date());
    return fmt::format("{} {} '{}.999999{}'", column.sql,
                       lower ? ">" : "<=", timeText(bound.wall - std::chrono::seconds(1)), bound.offset());
}

} // namespace

std::string postgresInWindow(const TimeColumn& column, const Window& window, const TimeZone& zone) {
    const TimeColumn time = withTextParsed(column, zone);
    return comparedWith(time, {window.start, zone}, true) + " and " +
           comparedWith(time, {window.end, zone}, false);
}

std::string postgresBatchKey(const TimeColumn& column, const Timeline& timeline) {
    const auto [sql, kind] = withTextParsed(column, timeline.zone);
    if (kind == TimeKind::Date)
        return sql;
    const auto wallKey = [&](const std::string& wall) {
        return timeline.grain == Grain::Hour ? "date_trunc('hour', " + wall + ")" : wall + "::date";
    };
    if (kind == TimeKind::WallClock)
        return wallKey(sql);
    // An interval is plain arithmetic, where a zone's name is looked up for every row.
    if (kind == TimeKind::Instant && hasFixedOffset(timeline.zone))
        return wallKey(
            fmt::format("({} at time zone interval '{}')", sql, offsetText(timeline.zone.offsetAt({}))));
    std::string slot = fmt::format("floor(date_part('epoch', {0}) / {1}) * {1}", sql, slotSeconds(timeline));
    if (kind == TimeKind::Instant || timeline.zone.isUtc())
        return slot;
    return fmt::format("case pg_typeof({}) when 'timestamptz'::regtype then ({})::text else {}::text end",
                       sql, slot, wallKey(sql + "::timestamp"));
}

} // namespace daybook
