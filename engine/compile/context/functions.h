#pragma once

#include "jinja/object.h"

/// The names of a node's context that are the same for all nodes. Each needs a NodeContext when called.
namespace daybook {

/// ref, source, config, exceptions, is_incremental and the like.
jinja::Dict nodeFunctions();
/// adapter, api, statement and load_result.
jinja::Dict warehouseFunctions();

} // namespace daybook
