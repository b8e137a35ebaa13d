#pragma once

#include "sql/flavour.h"

#include <string_view>

namespace daybook::sql {

enum class FunctionKind {
    Unknown,   ///< It might aggregate, or be volatile.
    Scalar,    ///< One value from its arguments, or from the time of the statement.
    Expanding, ///< Any number of rows from its arguments.
    Aggregate, ///< One value from a group or a window of rows.
};

/// `name` is in lower case.
FunctionKind functionKind(std::string_view name, std::size_t arguments, Flavour flavour);

} // namespace daybook::sql
