#pragma once

#include "jinja/object.h"

namespace daybook::jinja {

/// Python's `pattern % values`, `pattern.format(...)` and `format(value, spec)`. `pattern` is a string.
Value formatPercent(const Value& pattern, const Value& values);
Value formatBraces(const Value& pattern, const Arguments& arguments);
std::string formatValue(const Value& value, std::string_view spec);

} // namespace daybook::jinja
