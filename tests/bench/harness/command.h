#pragma once

#include "support/project.h"

namespace daybook::bench {

struct Cost {
    double seconds = 0;
    double peakMegabytes = 0;
};

/// Runs daybook-cli or dbt to its end on the project. Throws, with its output, unless it exits with 0.
Cost runCommand(const std::string& program, const test::TestProject& project,
                std::vector<std::string> arguments);

/// The median time and the highest peak.
Cost typical(const std::vector<Cost>& costs);

} // namespace daybook::bench
