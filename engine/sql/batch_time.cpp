#include "sql/batch_time.h"

#include "base/text.h"

namespace daybook::sql {

namespace {

bool isZoneless(TimeType type) {
    return type == TimeType::Date || type == TimeType::WallClock;
}

/// The finest grain whose batches are made of whole units. Weeks make none.
std::optional<Grain> finestGrainOf(std::string_view unit) {
    if (unit == "second" || unit == "minute")
        return Grain::Hour;
    return unit == "quarter" ? Grain::Year : parseGrain(unit);
}

} // namespace

bool TimeRules::sessionReadsInstants() const {
    // SQLite reads offsets into UTC, and Snowflake's timestamp_tz is read at each value's own offset.
    if (flavour() == Flavour::Sqlite)
        return inUtc();
    return m_query.sessionInZone && flavour() != Flavour::Snowflake;
}

bool TimeRules::wallClockIsExact() const {
    return m_query.timeline.grain != Grain::Hour || inUtc();
}

MaybeTime TimeRules::converted(BatchTime time, TimeType to) const {
    if (to == time.type && to != TimeType::Unknown)
        return time;
    if (to == TimeType::Date && m_query.timeline.grain == Grain::Hour)
        return std::nullopt;
    const bool zoneless = isZoneless(time.type) || time.displaced;
    const bool exact = sessionReadsInstants() && wallClockIsExact();
    if (!exact && (!zoneless || to == TimeType::Unknown))
        return std::nullopt;
    time.type = to;
    time.displaced = to == TimeType::Instant && !exact;
    return time;
}

MaybeTime TimeRules::truncated(BatchTime time, std::string_view unit) const {
    const auto finest = finestGrainOf(toLower(unit));
    if (!finest || *finest > m_query.timeline.grain)
        return std::nullopt;
    return isZoneless(time.type) || time.displaced || sessionReadsInstants() ? MaybeTime(time) : std::nullopt;
}

MaybeTime TimeRules::atZone(BatchTime time, std::string_view zone) const {
    const bool own = equalsIgnoringCase(zone, m_query.timeline.zone.name());
    if (!own || !wallClockIsExact() || time.displaced)
        return std::nullopt;
    if (time.type != TimeType::Instant && time.type != TimeType::WallClock)
        return inUtc() ? converted(time, TimeType::Unknown) : std::nullopt;
    time.type = time.type == TimeType::Instant ? TimeType::WallClock : TimeType::Instant;
    return time;
}

MaybeTime TimeRules::either(const MaybeTime& a, const MaybeTime& b) const {
    if (!a || !b)
        return std::nullopt;
    BatchTime both = *a;
    both.mayBeNull = a->mayBeNull || b->mayBeNull;
    both.source = a->source == b->source ? a->source : -1;
    if (a->type == b->type && a->type != TimeType::Unknown && a->displaced == b->displaced)
        return both;
    if (isZoneless(a->type) && isZoneless(b->type))
        return converted(both, TimeType::WallClock);
    return b->displaced ? std::nullopt : besideUnknown(both);
}

MaybeTime TimeRules::besideUnknown(const MaybeTime& time) const {
    if (!time || flavour() == Flavour::Sqlite)
        return time;
    return converted(*time, TimeType::Unknown);
}

} // namespace daybook::sql
