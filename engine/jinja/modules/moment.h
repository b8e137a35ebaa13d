#pragma once

#include "base/time_zone.h"
#include "jinja/python/builtin.h"

namespace daybook::jinja {

/// A tzinfo as pytz has it: a zone, fixed at one of its offsets.
struct ZoneOffset {
    TimeZone zone;
    std::chrono::seconds offset{};
    /// The offset was taken at this moment. One that was never taken is the zone's local mean time.
    std::optional<Instant> takenAt;

    /// Whether it is an offset alone, in no zone.
    bool isFixed() const { return zone.isUtc() && offset.count() != 0; }
    ZoneOffset at(Instant time) const {
        return isFixed() ? *this : ZoneOffset{zone, zone.offsetAt(time), time};
    }
    std::string abbreviation() const;
};

/// What a date, a time or a datetime holds.
struct Moment {
    enum class Kind { Date, Time, DateTime };
    Kind kind = Kind::DateTime;
    WallTime wall; ///< A time's date is 1900-01-01.
    std::optional<ZoneOffset> zone;

    static Moment of(Instant time, const std::optional<ZoneOffset>& zone);
    Instant instant() const { return Instant(wall.time_since_epoch() - (zone ? zone->offset : Duration())); }
    WrittenTime written() const { return {wall, zone ? std::optional(zone->offset) : std::nullopt}; }
};

/// Raises outside the years 1 to 9999.
Value momentValue(const Moment& moment);
/// Raises unless the value is a date, a time or a datetime.
const Moment& momentOf(const Value& value);

Value zoneValue(const std::optional<ZoneOffset>& zone);
/// Nullopt for none or a missing value; raises for anything else that is no tzinfo.
std::optional<ZoneOffset> zoneOf(const Value& value);

/// Year, month, day, hour, minute, second and microsecond.
using TimeFields = std::array<std::int64_t, 7>;
TimeFields fieldsOf(WallTime time);
/// Raises where a field is out of range.
WallTime wallTimeOf(const TimeFields& fields);

/// Takes the fields and the tzinfo that the call gives, in the constructor's order, over those of `base`.
Moment withFields(Moment base, const Call& call, std::size_t required);

/// Python's strptime.
WrittenTime readTime(std::string_view text, std::string_view format);

} // namespace daybook::jinja
