#include "jinja/modules/moment.h"

#include "base/text.h"
#include "jinja/modules.h"
#include "jinja/modules/parts.h"
#include "jinja/modules/timedelta.h"
#include "jinja/python/access.h"

#include <algorithm>

namespace daybook::jinja {
namespace {

constexpr const char* timeFieldNames[] = {"year", "month", "day", "hour", "minute", "second", "microsecond"};

/// The fields that a kind has, from the first to past the last.
std::pair<std::size_t, std::size_t> fieldRange(Moment::Kind kind) {
    return {kind == Moment::Kind::Time ? 3 : 0, kind == Moment::Kind::Date ? 3 : 7};
}

std::string formatMoment(const Moment& moment, std::string_view format) {
    const bool named = moment.zone && format.find("%Z") != std::string_view::npos;
    return formatTime(moment.written(), format, named ? moment.zone->abbreviation() : "");
}

std::string isoText(const Moment& moment, std::string_view separator, std::string_view detail) {
    if (moment.kind == Moment::Kind::Date)
        return dateText(moment.wall);
    constexpr std::pair<std::string_view, std::size_t> lengths[] = {
        {"hours", 2}, {"minutes", 5}, {"seconds", 8}, {"milliseconds", 12}, {"microseconds", 15}};
    if (detail == "auto")
        detail = fieldsOf(moment.wall)[6] == 0 ? "seconds" : "microseconds";
    const auto* length =
        std::ranges::find_if(lengths, [&](const auto& entry) { return entry.first == detail; });
    if (length == std::end(lengths))
        raise("'{}' is not a timespec", detail);
    return (moment.kind == Moment::Kind::Time ? "" : dateText(moment.wall).append(separator)) +
           formatMoment(moment, "%H:%M:%S.%f").substr(0, length->second) +
           (moment.zone ? offsetText(moment.zone->offset) : "");
}

Value isoFormat(const Call& call) {
    const Moment& moment = momentOf(call.self);
    if (moment.kind == Moment::Kind::Time)
        return isoText(moment, "", textOf(orDefault(call.bind({"timespec"})[0], "auto")));
    const auto [separator, detail] = call.bind({"sep", "timespec"});
    return isoText(moment, textOf(orDefault(separator, "T")), textOf(orDefault(detail, "auto")));
}

std::int64_t formattedNumber(const Call& call, std::string_view format) {
    return parseInteger(formatMoment(momentOf(call.self), format)).value_or(0);
}

/// A tuple whose items also have names.
class NamedTuple final : public Object {
public:
    explicit NamedTuple(Dict fields) : m_fields(std::move(fields)) {}

    std::string_view typeName() const override { return "tuple"; }
    Result<Value> attribute(std::string_view name) override { return m_fields.get(name); }
    std::optional<List> iterate() override { return values().asList(); }
    std::string repr() const override { return values().repr(); }

private:
    Value values() const {
        List items;
        for (const auto& entry : m_fields)
            items.push_back(entry.second);
        return Value::tuple(std::move(items));
    }

    Dict m_fields;
};

Value isoCalendar(const Call& call) {
    return std::make_shared<NamedTuple>(Dict{{"year", formattedNumber(call, "%G")},
                                             {"week", formattedNumber(call, "%V")},
                                             {"weekday", formattedNumber(call, "%u")}});
}

Value timeTuple(const Call& call) {
    const TimeFields fields = fieldsOf(momentOf(call.self).wall);
    return std::make_shared<NamedTuple>(Dict{{"tm_year", fields[0]},
                                             {"tm_mon", fields[1]},
                                             {"tm_mday", fields[2]},
                                             {"tm_hour", fields[3]},
                                             {"tm_min", fields[4]},
                                             {"tm_sec", fields[5]},
                                             {"tm_wday", formattedNumber(call, "%u") - 1},
                                             {"tm_yday", formattedNumber(call, "%j")},
                                             {"tm_isdst", -1}});
}

Value toOrdinal(const Call& call) {
    const auto day = std::chrono::floor<std::chrono::days>(momentOf(call.self).wall);
    return (day - std::chrono::local_days(std::chrono::year(1) / 1 / 1)).count() + 1;
}

Value timeOfDay(const Call& call) {
    const Moment& moment = momentOf(call.self);
    const Duration sinceMidnight = moment.wall - std::chrono::floor<std::chrono::days>(moment.wall);
    return momentValue({Moment::Kind::Time, wallTimeOf({1900, 1, 1}) + sinceMidnight,
                        call.name == "timetz" ? moment.zone : std::nullopt});
}

Value inZone(const Call& call) {
    return momentValue(
        Moment::of(momentOf(call.self).instant(), zoneOf(call.bind({"tz"})[0]).value_or(ZoneOffset())));
}

Value utcOffset(const Call& call) {
    const auto& zone = momentOf(call.self).zone;
    return zone ? timeDeltaValue(zone->offset) : nullptr;
}

Value zoneName(const Call& call) {
    const auto& zone = momentOf(call.self).zone;
    return zone && !zone->isFixed() ? Value(zone->abbreviation()) : nullptr;
}

constexpr Builtin momentMethods[] = {
    {"isoformat", isoFormat},
    {"replace", [](const Call& call) { return momentValue(withFields(momentOf(call.self), call, 0)); }},
    {"strftime",
     [](const Call& call) -> Value {
         return formatMoment(momentOf(call.self), textOf(call.only("format")));
     }},
};

constexpr Builtin dateMethods[] = {
    {"ctime", [](const Call& call) -> Value { return formatMoment(momentOf(call.self), "%c"); }},
    {"isocalendar", isoCalendar},
    {"isoweekday", [](const Call& call) -> Value { return formattedNumber(call, "%u"); }},
    {"timetuple", timeTuple},
    {"toordinal", toOrdinal},
    {"weekday", [](const Call& call) -> Value { return formattedNumber(call, "%u") - 1; }},
};

Value timestampOf(const Call& call) {
    return static_cast<double>(momentOf(call.self).instant().time_since_epoch().count()) / 1e6;
}

constexpr Builtin datetimeMethods[] = {
    {"astimezone", inZone},   {"date", [](const Call& call) { return dateValue(momentOf(call.self).wall); }},
    {"time", timeOfDay},      {"timestamp", timestampOf},
    {"timetz", timeOfDay},    {"tzname", zoneName},
    {"utcoffset", utcOffset},
};

class MomentObject final : public Object {
public:
    explicit MomentObject(Moment moment) : m_moment(std::move(moment)) {}

    const Moment& moment() const { return m_moment; }

    std::string_view typeName() const override {
        return is(Moment::Kind::Date) ? "date" : is(Moment::Kind::Time) ? "time" : "datetime";
    }

    Result<Value> attribute(std::string_view name) override {
        const auto [first, end] = fieldRange(m_moment.kind);
        for (std::size_t i = first; i < end; ++i)
            if (name == timeFieldNames[i])
                return Value(fieldsOf(m_moment.wall)[i]);
        if (name == "tzinfo" && !is(Moment::Kind::Date))
            return zoneValue(m_moment.zone);
        Value method = boundMethod(*this, momentMethods, name);
        if (method.isMissing() && !is(Moment::Kind::Time))
            method = boundMethod(*this, dateMethods, name);
        return method.isMissing() && is(Moment::Kind::DateTime) ? boundMethod(*this, datetimeMethods, name)
                                                                : method;
    }

    std::string str() const override { return isoText(m_moment, " ", "auto"); }

    std::string repr() const override {
        const TimeFields fields = fieldsOf(m_moment.wall);
        auto [first, end] = fieldRange(m_moment.kind);
        while (end > 5 && fields[end - 1] == 0)
            --end;
        return fmt::format("datetime.{}({}{})", typeName(),
                           fmt::join(fields.begin() + first, fields.begin() + end, ", "),
                           m_moment.zone ? ", tzinfo=" + zoneValue(m_moment.zone).repr() : "");
    }

    std::partial_ordering compare(const Value& other) const override {
        const Moment* peer = peerIn(other);
        return peer ? m_moment.instant() <=> peer->instant() : std::partial_ordering::unordered;
    }

    std::size_t hash() const override {
        return std::hash<double>()(static_cast<double>(m_moment.instant().time_since_epoch().count()));
    }

    Result<Value> arithmetic(Operator op, const Value& other, bool reversed) const override {
        const bool subtracts = op == Operator::Subtract && !reversed;
        if (is(Moment::Kind::Time) || (op != Operator::Add && !subtracts))
            return Value();
        if (const auto* delta = other.as<TimeDelta>()) {
            const Duration length = is(Moment::Kind::Date)
                                        ? std::chrono::floor<std::chrono::days>(delta->length())
                                        : delta->length();
            return momentValue(
                {m_moment.kind, m_moment.wall + (subtracts ? -length : length), m_moment.zone});
        }
        const Moment* peer = subtracts ? peerIn(other) : nullptr;
        return peer ? timeDeltaValue(m_moment.instant() - peer->instant()) : Value();
    }

private:
    bool is(Moment::Kind kind) const { return m_moment.kind == kind; }

    /// Python neither orders nor subtracts a date and a datetime, or a naive time and one with a zone.
    const Moment* peerIn(const Value& other) const {
        const auto* object = other.as<MomentObject>();
        return object && is(object->m_moment.kind) &&
                       object->m_moment.zone.has_value() == m_moment.zone.has_value()
                   ? &object->m_moment
                   : nullptr;
    }

    Moment m_moment;
};

} // namespace

Moment Moment::of(Instant time, const std::optional<ZoneOffset>& zone) {
    Moment moment{.wall = WallTime(time.time_since_epoch())};
    if (zone) {
        moment.zone = zone->at(time);
        moment.wall += moment.zone->offset;
    }
    return moment;
}

Value momentValue(const Moment& moment) {
    if (moment.wall < wallTimeOf({1, 1, 1}) || moment.wall > wallTimeOf({9999, 12, 31, 23, 59, 59, 999'999}))
        raise("A date must lie in the years 1 to 9999");
    return std::make_shared<MomentObject>(moment);
}

const Moment& momentOf(const Value& value) {
    const auto* object = defined(value).as<MomentObject>();
    if (!object)
        raise("Expected a date or a time, not '{}'", value.typeName());
    return object->moment();
}

TimeFields fieldsOf(WallTime time) {
    const auto day = std::chrono::floor<std::chrono::days>(time);
    const std::chrono::year_month_day date(day);
    const std::chrono::hh_mm_ss clock(time - day);
    return {static_cast<int>(date.year()),     static_cast<unsigned>(date.month()),
            static_cast<unsigned>(date.day()), clock.hours().count(),
            clock.minutes().count(),           clock.seconds().count(),
            clock.subseconds().count()};
}

WallTime wallTimeOf(const TimeFields& fields) {
    constexpr TimeFields most = {9999, 12, 31, 23, 59, 59, 999'999};
    for (std::size_t i = 0; i < fields.size(); ++i)
        if (const int least = i < 3 ? 1 : 0; fields[i] < least || fields[i] > most[i])
            raise("The {} must be from {} to {}, not {}", timeFieldNames[i], least, most[i], fields[i]);
    const auto date = std::chrono::year(static_cast<int>(fields[0])) / static_cast<int>(fields[1]) /
                      static_cast<int>(fields[2]);
    if (!date.ok())
        raise("{:04}-{:02} has no day {}", fields[0], fields[1], fields[2]);
    return std::chrono::local_days(date) +
           std::chrono::seconds((fields[3] * 60 + fields[4]) * 60 + fields[5]) + Duration(fields[6]);
}

Moment withFields(Moment base, const Call& call, std::size_t required) {
    const auto asList = [](const auto& values) { return List(values.begin(), values.end()); };
    const List given =
        base.kind == Moment::Kind::Date ? asList(call.bind({"year", "month", "day"}, required))
        : base.kind == Moment::Kind::Time
            ? asList(call.bind({"hour", "minute", "second", "microsecond", "tzinfo"}))
            : asList(call.bind({"year", "month", "day", "hour", "minute", "second", "microsecond", "tzinfo"},
                               required));
    TimeFields fields = fieldsOf(base.wall);
    const auto [first, end] = fieldRange(base.kind);
    for (std::size_t i = first; i < end; ++i)
        fields[i] = integerOf(orDefault(given[i - first], fields[i]));
    base.wall = wallTimeOf(fields);
    if (base.kind != Moment::Kind::Date && !given.back().isMissing())
        base.zone = zoneOf(given.back());
    return base;
}

Value dateValue(WallTime day) {
    return std::make_shared<MomentObject>(
        Moment{Moment::Kind::Date, std::chrono::floor<std::chrono::days>(day)});
}

Value datetimeValue(WallTime time) {
    return std::make_shared<MomentObject>(Moment{.wall = time});
}

Value datetimeValue(Instant time, const TimeZone& zone) {
    return std::make_shared<MomentObject>(Moment::of(time, ZoneOffset{zone}));
}

Value datetimeValue(const WrittenTime& time) {
    return time.offset ? std::make_shared<MomentObject>(
                             Moment{.wall = time.wall, .zone = ZoneOffset{.offset = *time.offset}})
                       : datetimeValue(time.wall);
}

std::optional<WrittenTime> timeOf(const Value& value) {
    const auto* object = value.as<MomentObject>();
    return object ? std::optional(object->moment().written()) : std::nullopt;
}

} // namespace daybook::jinja
