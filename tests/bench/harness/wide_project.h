#pragma once

#include "support/project.h"

namespace daybook::bench {

/// Models `m0` and up, in layers of 100. Each has a loop, a macro call, two refs, a YAML file and a test.
void writeWideProject(test::TestProject& project, std::int64_t models);

} // namespace daybook::bench
