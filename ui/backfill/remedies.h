#pragma once

#include "base/result.h"
#include "ui/theme/remedy.h"

namespace daybook {

class BatchTools;
class Bridge;

/// Buttons for what the engine's message about a node tells the user to do: set a config, or rebuild.
std::vector<Remedy> remediesFor(BatchTools& tools, const std::string& node, std::string_view message);

/// A button that opens the error's file at its place. It has no action if the error names no file.
Remedy wayTo(Bridge& bridge, const Diagnostic& error);

} // namespace daybook
