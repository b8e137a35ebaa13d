#include "ui/calendar/time_axis.h"

namespace daybook {
namespace {

using namespace std::chrono_literals;

Duration scaled(Duration length, double factor) {
    return std::chrono::duration_cast<Duration>(length * factor);
}

struct TickStep {
    Grain grain;
    int batches;
    Duration length;
};

constexpr Duration tickMonth = std::chrono::months(1);
constexpr TickStep tickSteps[] = {{Grain::Hour, 1, 1h},
                                  {Grain::Hour, 3, 3h},
                                  {Grain::Hour, 6, 6h},
                                  {Grain::Day, 1, 24h},
                                  {Grain::Day, 2, 48h},
                                  {Grain::Day, 7, 168h},
                                  {Grain::Day, 14, 336h},
                                  {Grain::Month, 1, tickMonth},
                                  {Grain::Month, 3, 3 * tickMonth},
                                  {Grain::Month, 6, 6 * tickMonth},
                                  {Grain::Year, 1, 12 * tickMonth},
                                  {Grain::Year, 5, 60 * tickMonth},
                                  {Grain::Year, 10, 120 * tickMonth}};

} // namespace

double TimeAxis::xOf(Instant time) const {
    return left + width * ((time - window.start) / 1.0us) / ((window.end - window.start) / 1.0us);
}

Instant TimeAxis::timeAt(double x) const {
    return window.start + scaled(window.end - window.start, (x - left) / width);
}

TimeAxis TimeAxis::zoomed(double factor, double x) const {
    const Duration length = std::max<Duration>(scaled(window.end - window.start, factor), 12h);
    const Instant start = timeAt(x) - scaled(length, (x - left) / width);
    return {{start, start + length}, left, width};
}

TimeAxis TimeAxis::panned(double pixels) const {
    const Duration shift = scaled(window.end - window.start, pixels / width);
    return {{window.start + shift, window.end + shift}, left, width};
}

TimeAxis TimeAxis::keptWithin(const Window& bounds) const {
    const Duration length = std::min(window.end - window.start, bounds.end - bounds.start);
    const Instant start = std::clamp(window.start, bounds.start, bounds.end - length);
    return {{start, start + length}, left, width};
}

TimeAxis::Ticks TimeAxis::ticks(const TimeZone& zone, double spacing) const {
    const Duration least = scaled(window.end - window.start, spacing / width);
    const auto* found = std::ranges::lower_bound(tickSteps, least, {}, &TickStep::length);
    const TickStep step =
        found != std::end(tickSteps)
            ? *found
            : TickStep{Grain::Year, static_cast<int>(least / (120 * tickMonth) + 1) * 10, {}};
    const Timeline timeline{step.grain, zone};
    const BatchRange range = timeline.covering(window);
    constexpr Batch firstMonday = 4;
    Ticks ticks{step.grain};
    for (Batch batch = range.first; batch <= range.last; ++batch) {
        const Instant start = timeline.window(batch).start;
        const Batch counted = step.grain == Grain::Hour  ? zone.wallTime(start).time_since_epoch() / 1h
                              : step.grain == Grain::Day ? batch - firstMonday
                                                         : batch;
        if (counted % step.batches == 0 && start >= window.start)
            ticks.times.push_back(start);
    }
    return ticks;
}

} // namespace daybook
