#include "base/time_zone.h"

#include <QDateTime>
#include <QTimeZone>
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>

namespace daybook {

/// A zone's clock changes, read once: a calendar asks for offsets far faster than QTimeZone answers.
struct TimeZone::Rules {
    struct Period {
        Instant start;
        std::chrono::seconds offset;
    };

    std::string name;
    std::vector<Period> periods;
    /// Where the clocks go on changing by a rule, whose changes QTimeZone applies but does not list.
    std::optional<QTimeZone> ongoing;

    explicit Rules(const QTimeZone& zone) : name(zone.id().toStdString()) {
        const QDateTime from = QDate(1900, 1, 1).startOfDay(Qt::UTC);
        periods.push_back({Instant::min(), std::chrono::seconds(zone.offsetFromUtc(from))});
        for (const auto& change : zone.transitions(from, QDate(2200, 1, 1).startOfDay(Qt::UTC)))
            periods.push_back({Instant(std::chrono::seconds(change.atUtc.toSecsSinceEpoch())),
                               std::chrono::seconds(change.offsetFromUtc)});
        const auto farOffset = [&](int month) {
            return zone.offsetFromUtc(QDate(2200, month, 1).startOfDay(Qt::UTC));
        };
        if (farOffset(1) != farOffset(7))
            ongoing = zone;
    }

    std::chrono::seconds offsetAt(Instant time) const {
        const auto after = std::ranges::upper_bound(periods, time, {}, &Period::start);
        if (after != periods.end() || !ongoing)
            return std::prev(after)->offset;
        const auto seconds = std::chrono::floor<std::chrono::seconds>(time).time_since_epoch().count();
        return std::chrono::seconds(ongoing->offsetFromUtc(QDateTime::fromSecsSinceEpoch(seconds, Qt::UTC)));
    }
};

Result<TimeZone> TimeZone::named(std::string_view name) {
    TimeZone result;
    result.m_named = true;
    if (name == "UTC" || name == "Etc/UTC")
        return result;
    static std::mutex mutex;
    static std::map<std::string, std::shared_ptr<const Rules>, std::less<>> known;
    const std::lock_guard lock(mutex);
    auto found = known.find(name);
    if (found == known.end()) {
        // QTimeZone also accepts abbreviations such as JST, which warehouses read in other ways.
        const QTimeZone zone(QByteArrayView(name).toByteArray());
        if (!zone.isValid() || name.find('/') == std::string_view::npos)
            return fail(fmt::format("'{}' is not a time zone", name),
                        "Use UTC or an IANA name such as Asia/Tokyo. Names are case-sensitive.");
        found = known.emplace(name, std::make_shared<const Rules>(zone)).first;
    }
    result.m_rules = found->second;
    return result;
}

std::string TimeZone::name() const {
    return m_rules ? m_rules->name : "UTC";
}

std::chrono::seconds TimeZone::offsetAt(Instant time) const {
    return m_rules ? m_rules->offsetAt(time) : std::chrono::seconds(0);
}

WallTime TimeZone::wallTime(Instant time) const {
    return WallTime(time.time_since_epoch() + offsetAt(time));
}

Instant TimeZone::instant(WallTime time) const {
    const Instant asUtc(time.time_since_epoch());
    if (!m_rules)
        return asUtc;
    const auto before = offsetAt(asUtc - std::chrono::days(1));
    const auto after = offsetAt(asUtc + std::chrono::days(1));
    for (const auto offset : {before, after})
        if (offsetAt(asUtc - offset) == offset)
            return asUtc - offset;
    Instant change = std::chrono::floor<std::chrono::minutes>(asUtc - after);
    while (change < asUtc - before && offsetAt(change) != after)
        change += std::chrono::minutes(1);
    return change;
}

Instant TimeZone::instant(const WrittenTime& time) const {
    return time.offset ? Instant(time.wall.time_since_epoch() - *time.offset) : instant(time.wall);
}

} // namespace daybook
