#include "jinja/modules/moment.h"
#include "jinja/modules/parts.h"
#include "jinja/modules/timedelta.h"
#include "jinja/python/access.h"

#include "base/text.h"

#include <QTimeZone>

namespace daybook::jinja {
namespace {

QTimeZone qtZone(const TimeZone& zone) {
    return QTimeZone(QByteArray::fromStdString(zone.name()));
}

/// As in pytz, a time that a clock change repeats or skips is taken as standard time unless `is_dst` is true.
Value localize(const Call& call) {
    const auto [time, isDst] = call.bind({"dt", "is_dst"}, 1);
    Moment moment = momentOf(time);
    if (moment.zone || moment.kind != Moment::Kind::DateTime)
        raise("localize() needs a datetime that has no time zone");
    const ZoneOffset zone = *zoneOf(call.self);
    const ZoneOffset before = zone.at(moment.instant() - std::chrono::days(1));
    const ZoneOffset after = zone.at(moment.instant() + std::chrono::days(1));
    const auto fits = [&](const ZoneOffset& guess) {
        return zone.at(moment.instant() - guess.offset).offset == guess.offset;
    };
    const bool takesBefore =
        fits(before) != fits(after) ? fits(before) : (before.offset > after.offset) == isDst.truthy();
    moment.zone = takesBefore ? before : after;
    return momentValue(moment);
}

Value normalize(const Call& call) {
    return momentValue(Moment::of(momentOf(call.only("dt")).instant(), zoneOf(call.self)));
}

Value offsetFor(const Call& call) {
    const Value time = call.only("dt");
    const ZoneOffset zone = *zoneOf(call.self);
    if (time.isNone() || momentOf(time).zone)
        return timeDeltaValue(zone.offset);
    return timeDeltaValue(momentOf(localize(call)).zone->offset);
}

constexpr Builtin zoneMethods[] = {
    {"localize", localize}, {"normalize", normalize}, {"utcoffset", offsetFor}};

class ZoneObject final : public Object {
public:
    explicit ZoneObject(ZoneOffset zone) : m_zone(std::move(zone)) {}

    const ZoneOffset& zone() const { return m_zone; }

    std::string_view typeName() const override { return "tzinfo"; }
    Result<Value> attribute(std::string_view name) override {
        return name == "zone" ? Value(str()) : boundMethod(*this, zoneMethods, name);
    }
    std::string str() const override { return m_zone.isFixed() ? m_zone.abbreviation() : m_zone.zone.name(); }
    std::string repr() const override { return fmt::format("<{}>", str()); }
    std::partial_ordering compare(const Value& other) const override {
        const bool same = other.as<ZoneObject>() && other.str() == str();
        return same ? std::partial_ordering::equivalent : std::partial_ordering::unordered;
    }

private:
    ZoneOffset m_zone;
};

Value namedZone(const Call& call) {
    const std::string name = textOf(call.only("zone"));
    if (equalsIgnoringCase(name, "UTC") || name == "GMT")
        return zoneValue(ZoneOffset());
    // pytz also has a few names with no slash, which the zone database keeps as links.
    constexpr std::pair<std::string_view, std::string_view> links[] = {
        {"CET", "Europe/Brussels"},   {"EET", "Europe/Athens"},
        {"WET", "Europe/Lisbon"},     {"EST", "Etc/GMT+5"},
        {"MST", "Etc/GMT+7"},         {"HST", "Etc/GMT+10"},
        {"Japan", "Asia/Tokyo"},      {"Singapore", "Asia/Singapore"},
        {"Israel", "Asia/Jerusalem"}, {"EST5EDT", "US/Eastern"},
        {"CST6CDT", "US/Central"},    {"MST7MDT", "US/Mountain"},
        {"PST8PDT", "US/Pacific"},    {"GB", "Europe/London"},
        {"NZ", "Pacific/Auckland"}};
    const auto* link = std::ranges::find_if(links, [&](const auto& entry) { return entry.first == name; });
    const TimeZone zone = orRaise(TimeZone::named(link == std::end(links) ? name : link->second));
    const std::chrono::seconds meanTime(qtZone(zone).offsetFromUtc(QDate(1800, 1, 1).startOfDay(Qt::UTC)));
    return zoneValue(ZoneOffset{zone, std::chrono::round<std::chrono::minutes>(meanTime)});
}

Value fixedOffset(const Call& call) {
    const std::int64_t minutes = integerOf(call.only("offset"));
    if (minutes <= -1440 || minutes >= 1440)
        raise("An offset from UTC must be less than a day");
    return zoneValue(ZoneOffset{.offset = std::chrono::minutes(minutes)});
}

constexpr Builtin pytzFunctions[] = {{"timezone", namedZone}, {"FixedOffset", fixedOffset}};

} // namespace

std::string ZoneOffset::abbreviation() const {
    if (zone.isUtc())
        return isFixed() ? "UTC" + offsetText(offset) : "UTC";
    if (!takenAt)
        return "LMT";
    const auto seconds = std::chrono::floor<std::chrono::seconds>(*takenAt).time_since_epoch().count();
    return qtZone(zone).abbreviation(QDateTime::fromSecsSinceEpoch(seconds, Qt::UTC)).toStdString();
}

Value zoneValue(const std::optional<ZoneOffset>& zone) {
    return zone ? Value(std::make_shared<ZoneObject>(*zone)) : nullptr;
}

std::optional<ZoneOffset> zoneOf(const Value& value) {
    if (value.isNone() || value.isMissing())
        return std::nullopt;
    if (!defined(value).as<ZoneObject>())
        raise("Expected a time zone, not '{}'", value.typeName());
    return value.as<ZoneObject>()->zone();
}

Value pytzModule() {
    Dict attributes = functionsOf(pytzFunctions);
    attributes.set("utc", zoneValue(ZoneOffset()));
    attributes.set("UTC", attributes.get("utc"));
    return record("module", std::move(attributes));
}

} // namespace daybook::jinja
