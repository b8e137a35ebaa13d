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

    explicit Rules(const QTimeZone& zone) : name(zone.id().toStdString()) {
        const QDateTime from = QDate(1900, 1, 1).startOfDay(Qt::UTC);
        periods.push_back({Instant::min(), std::chrono::seconds(zone.offsetFromUtc(from))});
        for (const auto& change : zone.transitions(from, QDate(2200, 1, 1).startOfDay(Qt::UTC)))
            periods.push_back({Instant(std::chrono::seconds(change.atUtc.toSecsSinceEpoch())),
                               std::chrono::seconds(change.offsetFromUtc)});
    }

    auto periodAt(Instant time) const {
        return std::prev(std::ranges::upper_bound(periods, time, {}, &Period::start));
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
    return m_rules ? m_rules->periodAt(time)->offset : std::chrono::seconds(0);
}

WallTime TimeZone::wallTime(Instant time) const {
    return WallTime(time.time_since_epoch() + offsetAt(time));
}

Instant TimeZone::instant(WallTime time) const {
    const Instant asUtc(time.time_since_epoch());
    if (!m_rules)
        return asUtc;
    auto period = m_rules->periodAt(asUtc - std::chrono::days(1));
    while (period + 1 != m_rules->periods.end() && asUtc - period->offset >= (period + 1)->start)
        ++period;
    return std::max<Instant>(asUtc - period->offset, period->start);
}

Instant TimeZone::instant(const WrittenTime& time) const {
    return time.offset ? Instant(time.wall.time_since_epoch() - *time.offset) : instant(time.wall);
}

} // namespace daybook
