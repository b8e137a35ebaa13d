#include "jinja/modules.h"
#include "jinja/modules/moment.h"
#include "jinja/modules/parts.h"
#include "jinja/modules/timedelta.h"
#include "jinja/python/access.h"
#include "jinja/python/arithmetic.h"

#include <algorithm>
#include <cmath>

namespace daybook::jinja {
namespace {

using MomentKind = Moment::Kind;

template <MomentKind kind>
Value constructMoment(const Call& call) {
    return momentValue(withFields({kind, wallTimeOf({1900, 1, 1})}, call, 3));
}

/// What `make` gives, cut down to its date.
template <Value (*make)(const Call&)>
Value dateOnly(const Call& call) {
    return dateValue(momentOf(make(call)).wall);
}

Value currentTime(const Call& call) {
    return momentValue(Moment::of(call.render.context().now(), zoneOf(call.bind({"tz"})[0])));
}

Value fromTimestamp(const Call& call) {
    const auto [seconds, zone] = call.bind({"timestamp", "tz"}, 1);
    const double bounded = std::clamp(numberOf(seconds), -1e12, 1e12);
    return momentValue(Moment::of(Instant(Duration(truncated(std::nearbyint(bounded * 1e6)))), zoneOf(zone)));
}

Value fromOrdinal(const Call& call) {
    const std::int64_t ordinal = std::clamp<std::int64_t>(integerOf(call.only("ordinal")), 0, 10'000'000);
    return momentValue({.wall = wallTimeOf({1, 1, 1}) + std::chrono::days(ordinal - 1)});
}

Value fromIsoCalendar(const Call& call) {
    const auto [year, week, day] = call.bind({"year", "week", "day"}, 3);
    const std::string text = fmt::format("{:04} {} {}", integerOf(year), integerOf(week), integerOf(day));
    return datetimeValue(readTime(text, "%G %V %u"));
}

Value parseIso(const std::string& text, std::string_view shown) {
    const std::optional<WrittenTime> time = parseTime(text);
    if (!time)
        raise("'{}' is not in ISO format", shown);
    return datetimeValue(*time);
}

Value fromIsoFormat(const Call& call) {
    const std::string text = textOf(call.only("text"));
    return parseIso(text, text);
}

Value timeFromIsoFormat(const Call& call) {
    const std::string text = textOf(call.only("text"));
    Moment moment = momentOf(parseIso("1900-01-01T" + text, text));
    moment.kind = MomentKind::Time;
    return momentValue(moment);
}

Value parseByFormat(const Call& call) {
    const auto [text, format] = call.bind({"text", "format"}, 2);
    return datetimeValue(readTime(textOf(text), textOf(format)));
}

Value combine(const Call& call) {
    const auto [date, time, zone] = call.bind({"date", "time", "tzinfo"}, 2);
    TimeFields fields = fieldsOf(momentOf(time).wall);
    std::copy_n(fieldsOf(momentOf(date).wall).begin(), 3, fields.begin());
    return momentValue(
        {.wall = wallTimeOf(fields), .zone = zone.isMissing() ? momentOf(time).zone : zoneOf(zone)});
}

/// `datetime.strftime(x, format)` is `x.strftime(format)`.
Value unboundMethod(const Call& call) {
    Arguments rest = call.arguments;
    if (rest.positional.empty())
        raise("{}() needs a date", call.name);
    const Value self = rest.positional.front();
    momentOf(self);
    rest.positional.erase(rest.positional.begin());
    return orRaise(call.render.call(getAttribute(self, call.name), rest));
}

constexpr Builtin unboundMethods[] = {
    {"astimezone", unboundMethod}, {"date", unboundMethod},      {"isoformat", unboundMethod},
    {"strftime", unboundMethod},   {"timestamp", unboundMethod}, {"weekday", unboundMethod},
};

constexpr Builtin dateClassMethods[] = {
    {"fromisocalendar", dateOnly<fromIsoCalendar>},
    {"fromisoformat", dateOnly<fromIsoFormat>},
    {"fromordinal", dateOnly<fromOrdinal>},
    {"fromtimestamp", dateOnly<fromTimestamp>},
    {"today", dateOnly<currentTime>},
};

constexpr Builtin datetimeClassMethods[] = {
    {"combine", combine},
    {"fromisocalendar", fromIsoCalendar},
    {"fromisoformat", fromIsoFormat},
    {"fromordinal", fromOrdinal},
    {"fromtimestamp", fromTimestamp},
    {"now", currentTime},
    {"strptime", parseByFormat},
    {"today", currentTime},
    {"utcfromtimestamp", fromTimestamp},
    {"utcnow", currentTime},
};

constexpr Builtin timeClassMethods[] = {{"fromisoformat", timeFromIsoFormat}};

template <MomentKind kind>
Value momentClass(std::string_view name, std::span<const Builtin> methods, const TimeFields& min,
                  const TimeFields& max) {
    Dict attributes = functionsOf(methods);
    attributes.update(functionsOf(unboundMethods));
    attributes.set("min", momentValue({kind, wallTimeOf(min)}));
    attributes.set("max", momentValue({kind, wallTimeOf(max)}));
    return classValue({name, constructMoment<kind>}, std::move(attributes));
}

} // namespace

Value datetimeModule() {
    return record(
        "module",
        {{"date", momentClass<MomentKind::Date>("date", dateClassMethods, {1, 1, 1}, {9999, 12, 31})},
         {"datetime", momentClass<MomentKind::DateTime>("datetime", datetimeClassMethods, {1, 1, 1},
                                                        {9999, 12, 31, 23, 59, 59, 999'999})},
         {"time", momentClass<MomentKind::Time>("time", timeClassMethods, {1900, 1, 1},
                                                {1900, 1, 1, 23, 59, 59, 999'999})},
         {"timedelta", classValue({"timedelta", constructTimeDelta})}});
}

} // namespace daybook::jinja
