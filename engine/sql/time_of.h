#pragma once

#include "sql/scope.h"

namespace daybook::sql {

/// What an expression's value is known to be, if it is a time in its row's batch.
MaybeTime timeOf(const Node& expression, const Scope& scope, const TimeRules& rules);

} // namespace daybook::sql
