#pragma once

#include "batch/timeline.h"

#include <vector>

namespace daybook {

/// A stretch of time laid along a stretch of pixels.
struct TimeAxis {
    Window window;
    double left = 0;
    double width = 1;

    double xOf(Instant time) const;
    Instant timeAt(double x) const;

    /// `factor` times as long, with the time at `x` kept in its place.
    TimeAxis zoomed(double factor, double x) const;
    TimeAxis panned(double pixels) const;
    /// Moved, and shortened if need be, to lie within the bounds.
    TimeAxis keptWithin(const Window& bounds) const;

    struct Ticks {
        Grain grain = Grain::Day;
        std::vector<Instant> times;
    };
    /// Round times on the zone's clocks, about `spacing` pixels apart or more.
    Ticks ticks(const TimeZone& zone, double spacing) const;
};

} // namespace daybook
