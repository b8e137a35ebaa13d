#pragma once

#include "compile/context/node_context.h"

namespace daybook {

enum class NamePart { Database, Schema, Alias };

/// What dbt's own generate_*_name macro gives for a node of this name and version.
std::string defaultName(NamePart part, const std::optional<std::string>& custom, const std::string& name,
                        const std::string& version, const Relation& home);

/// Sets the node's relation from its settings, through the project's generate_*_name macros.
Result<> nameRelation(Node& node, NodeContext& context);

/// The name of the CTE that stands for an ephemeral model.
Relation cteRelation(const Node& node);

} // namespace daybook
