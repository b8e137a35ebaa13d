#pragma once

#include "jinja/object.h"

namespace daybook::jinja {

Value calculate(Operator op, const Value& a, const Value& b);
Value negate(const Value& value);

/// Python's int(number). Raises where the result needs more than 64 bits.
std::int64_t truncated(double number);

/// Python's int(text, base) and float(text). Base 0 goes by the prefix.
std::optional<std::int64_t> integerFromText(std::string_view text, int base = 10);
std::optional<double> floatFromText(std::string_view text);

} // namespace daybook::jinja
