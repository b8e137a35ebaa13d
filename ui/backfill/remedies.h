#pragma once

#include "ui/theme/widgets.h"

namespace daybook {

class BatchTools;

/// Buttons for what the engine's message about a node tells the user to do: set a config, or rebuild.
std::vector<Remedy> remediesFor(BatchTools& tools, const std::string& node, std::string_view message);

} // namespace daybook
