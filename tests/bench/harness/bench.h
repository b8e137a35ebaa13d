#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace daybook::bench {

struct Options {
    double scale = 1;
    int repeats = 3;
    std::string cli;
    std::string dbt; ///< Empty to leave dbt out.

    /// A workload's usual size, scaled. At least 1.
    std::int64_t scaled(std::int64_t size) const;
};

/// One line of the report. Times are in seconds.
struct Measure {
    std::string name;
    double seconds = 0;
    std::optional<double> floor; ///< The fastest hand-written SQL known for the same result.
    std::optional<double> dbt;
    std::optional<double> peakMegabytes;

    std::optional<double> mostTimesFloor;
    std::optional<double> leastTimesFasterThanDbt;
    std::optional<double> mostSeconds;
    std::optional<double> mostMegabytes;
};

/// Made at namespace scope, it adds itself to its program. `run` throws if a result is wrong.
struct Workload {
    using Run = std::function<std::vector<Measure>(const Options&)>;

    Workload(std::string name, std::string description, Run run);
};

double secondsOf(const std::function<void()>& work);
double median(std::vector<double> values);

/// Reads the command line, runs the chosen workloads and prints the report. Gives 1 if any was wrong.
int runWorkloads(int argc, char** argv);

} // namespace daybook::bench
