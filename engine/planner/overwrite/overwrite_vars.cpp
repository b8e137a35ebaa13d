#include "planner/overwrite/overwrite_vars.h"

#include "jinja/modules.h"

namespace daybook {

std::map<std::string, std::string> rangeVarsFor(const Batching& batching, BatchRange range) {
    std::map<std::string, std::string> vars;
    if (!batching.rangeVars)
        return vars;
    const RangeVars& names = *batching.rangeVars;
    const Timeline& timeline = batching.timeline;
    const bool hourly = timeline.grain == Grain::Hour;
    const std::string format = !names.format.empty() ? names.format
                               : hourly              ? "%Y-%m-%d %H:%M:%S"
                                                     : "%Y-%m-%d";
    const auto set = [&](const std::string& name, Instant time) {
        if (!name.empty())
            vars[name] = jinja::formatTime({timeline.zone.wallTime(time), timeline.zone.offsetAt(time)},
                                           format, timeline.zone.name());
    };
    const Window window = timeline.window(range);
    const Timeline units{hourly ? Grain::Hour : Grain::Day, timeline.zone};
    set(names.start, window.start);
    set(names.last, units.window(units.covering(window).last).start);
    set(names.end, window.end);
    return vars;
}

} // namespace daybook
