#pragma once

#include "design/editing/text_change.h"

namespace daybook::design {

/// Refuses a name that is taken, or that would not do for both a file and a table.
Result<> checkModelName(const Manifest& manifest, const std::string& name);

/// Moves a model's or a seed's file, and renames it in each `ref`, in its YAML and in dbt_project.yml.
/// The new file is the first change.
Result<std::vector<FileChange>> renameNode(const Manifest& manifest, NodeIndex node, const std::string& name);

/// Removes its file and its entry in YAML.
Result<std::vector<FileChange>> deleteNode(const Manifest& manifest, NodeIndex node);

} // namespace daybook::design
