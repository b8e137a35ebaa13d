#include "batch/timeline.h"

#include "base/text.h"

#include <fmt/format.h>

#include <array>

namespace daybook {
namespace {

constexpr std::array<std::string_view, 4> grainNames{"hour", "day", "month", "year"};
constexpr std::chrono::year epochYear(1970);

/// How far a zone's hours begin from UTC's, as in India.
Duration subHourOffset(const TimeZone& zone, Instant time) {
    constexpr std::chrono::hours hour(1);
    return (zone.offsetAt(time) % hour + hour) % hour;
}

Instant batchStart(const Timeline& timeline, Batch batch) {
    using namespace std::chrono;
    if (timeline.grain == Grain::Hour) {
        const Instant hour{hours(batch)};
        return hour - subHourOffset(timeline.zone, hour);
    }
    if (timeline.grain == Grain::Day)
        return timeline.zone.instant(WallTime(days(batch)));
    const year_month month =
        epochYear / January + months(timeline.grain == Grain::Month ? batch : batch * 12);
    return timeline.zone.instant(WallTime(local_days(month / 1)));
}

Batch calendarBatch(Grain grain, WallTime time) {
    using namespace std::chrono;
    const local_days day = floor<days>(time);
    if (grain == Grain::Day)
        return day.time_since_epoch().count();
    const year_month_day date(day);
    const Batch years = (date.year() - epochYear).count();
    return grain == Grain::Year ? years : years * 12 + static_cast<unsigned>(date.month()) - 1;
}

WallTime wallStart(const Timeline& timeline, Batch batch) {
    return timeline.zone.wallTime(batchStart(timeline, batch));
}

bool isRepeatedHour(const Timeline& timeline, Batch batch) {
    const auto hourOf = [&](Batch b) {
        return std::chrono::floor<std::chrono::hours>(wallStart(timeline, b));
    };
    return hourOf(batch) == hourOf(batch - 1) || hourOf(batch) == hourOf(batch + 1);
}

} // namespace

std::optional<Grain> parseGrain(std::string_view text) {
    for (std::size_t i = 0; i < grainNames.size(); ++i)
        if (equalsIgnoringCase(text, grainNames[i]))
            return static_cast<Grain>(i);
    return std::nullopt;
}

std::string_view grainName(Grain grain) {
    return grainNames[static_cast<std::size_t>(grain)];
}

Batch Timeline::batchAt(Instant time) const {
    Batch batch = grain == Grain::Hour
                      ? std::chrono::floor<std::chrono::hours>(time).time_since_epoch().count()
                      : calendarBatch(grain, zone.wallTime(time));
    if (!zone.isUtc() && batchStart(*this, batch + 1) <= time)
        ++batch;
    return batch;
}

Batch Timeline::batchAt(WallTime time) const {
    if (grain != Grain::Hour)
        return calendarBatch(grain, time);
    const Batch batch = batchAt(zone.instant(time));
    if (wallStart(*this, batch) > time) { // a skipped time goes with the hour before, but stays in its day
        const WallTime midnight = std::chrono::floor<std::chrono::days>(time);
        return zone.instant(midnight) == batchStart(*this, batch) ? batch : batch - 1;
    }
    return wallStart(*this, batch + 1) <= time ? batch + 1 : batch;
}

Window Timeline::window(BatchRange range) const {
    return {batchStart(*this, range.first), batchStart(*this, range.last + 1)};
}

BatchRange Timeline::covering(const Window& window) const {
    if (window.end <= window.start)
        return {};
    return {batchAt(window.start), batchAt(window.end - Duration(1))};
}

std::string Timeline::id(Batch batch) const {
    if (grain == Grain::Day)
        return dateText(WallTime(std::chrono::days(batch)));
    std::string text = timeText(wallStart(*this, batch));
    if (grain != Grain::Hour)
        return text.substr(0, grain == Grain::Month ? 7 : 4);
    text.resize(text.ends_with(":00:00") ? 13 : 16); // Lord Howe's clocks change by half an hour
    text[10] = 'T';
    if (!zone.isUtc() && isRepeatedHour(*this, batch))
        text += offsetText(zone.offsetAt(batchStart(*this, batch)));
    return text;
}

Result<BatchRange> Timeline::parseId(std::string_view text) const {
    const Grain written = text.size() <= 4    ? Grain::Year
                          : text.size() <= 7  ? Grain::Month
                          : text.size() <= 10 ? Grain::Day
                                              : Grain::Hour;
    const auto time = parseTime(std::string(text) + (written == Grain::Year    ? "-01-01"
                                                     : written == Grain::Month ? "-01"
                                                                               : ""));
    const Timeline own{written, zone};
    const Batch batch = time ? own.batchAt(zone.instant(*time)) : 0;
    const std::string example = id(batchAt(Instant(std::chrono::seconds(1728219600))));
    if (!time || written < grain)
        return fail(fmt::format("'{}' is not the id of a batch of one {}", text, grainName(grain)),
                    fmt::format("Write it like {}.", example));
    if (written != Grain::Hour)
        return covering(own.window(batch));
    for (const Batch near : {batch, batch + 1})
        if (id(near) == text)
            return BatchRange{near, near};
    if (!time->offset && isRepeatedHour(own, batch))
        return fail(fmt::format("the hour {} happens twice in {}", text, zone.name()),
                    fmt::format("Write {} or {}.", id(batch), id(batch + 1)));
    return fail(fmt::format("'{}' is not the id of an hour in {}", text, zone.name()),
                fmt::format("The nearest is {}.", id(batch)));
}

std::optional<Batch> Timeline::batchOfKey(std::string_view key) const {
    constexpr std::int64_t year10000 = 253'402'300'800;
    if (const auto seconds = parseInteger(key)) {
        if (*seconds <= -year10000 || *seconds >= year10000)
            return std::nullopt;
        return batchAt(Instant(std::chrono::seconds(*seconds)));
    }
    const auto time = parseTime(key);
    if (!time)
        return std::nullopt;
    return time->offset ? batchAt(zone.instant(*time)) : batchAt(time->wall);
}

BatchRange Timeline::recent(Instant now, int lookback) const {
    const Batch last = batchAt(now - Duration(1));
    return {last - lookback, last};
}

} // namespace daybook
