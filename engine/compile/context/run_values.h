#pragma once

#include "compile/context/node_context.h"

namespace daybook {

/// `selected_resources`, and for on-run-end `results`, `schemas` and `database_schemas`. Otherwise missing.
jinja::Value runValue(const NodeContext& context, std::string_view name);

} // namespace daybook
