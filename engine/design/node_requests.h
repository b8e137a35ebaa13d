#pragma once

#include "workspace/runs.h"

namespace daybook::design {

enum class Reach { Alone, Upstream, Downstream };

/// A command for one node, from the window. To run a seed is to load it, and to run a test is to test.
RunRequest requestFor(const Manifest& manifest, NodeIndex node, Command command, Reach reach = Reach::Alone);

/// What compiling every node finds, and the advice on each, without asking the warehouse.
std::vector<Diagnostic> checkProject(const Workspace& workspace, std::stop_token stop = {});

} // namespace daybook::design
