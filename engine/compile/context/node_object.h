#pragma once

#include "compile/context/node_context.h"

namespace daybook {

/// A node as `graph` and the generate_*_name macros see it. It must not outlive the node.
jinja::Value nodeValue(const Node& node, const Manifest* manifest);

/// `model`: the context's node, with its batch.
jinja::Value modelValue(NodeContext& context);

/// `graph`, which is empty without a manifest.
jinja::Value graphValue(const Manifest* manifest);

/// A config as `config.get` gives it, dbt's default included. Missing if there is none.
jinja::Value configValue(NodeContext& context, std::string_view key);

} // namespace daybook
