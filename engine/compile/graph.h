#pragma once

#include "compile/manifest.h"

namespace daybook {

/// Fills the manifest's nodes, edges and names from what was parsed. An unknown input, a cycle, or two nodes
/// with one name or one relation is an error of the nodes concerned.
void linkNodes(Manifest& manifest);

} // namespace daybook
