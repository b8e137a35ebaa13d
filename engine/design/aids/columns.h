#pragma once

#include "workspace/workspace.h"

namespace daybook::design {

/// As the warehouse last showed them, or else as the node's YAML lists them.
std::vector<Column> columnsOf(const Workspace& workspace, const Node& node);

/// The columns that could date a row, likeliest first.
std::vector<Column> timeColumns(std::vector<Column> columns);

/// A column's name as SQL, in quotes only where it needs them.
std::string columnSql(const Dialect& dialect, const std::string& name);

} // namespace daybook::design
