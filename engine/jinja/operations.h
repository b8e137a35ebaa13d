#pragma once

#include "jinja/object.h"

/// For hosts: what templates do to values of any type.
namespace daybook::jinja {

/// `value.name`. Undefined where there is none.
Result<Value> attributeOf(const Value& value, std::string_view name);

/// What a loop over the value gives.
Result<List> itemsOf(const Value& value);

/// Python's `dict(value)`: from a mapping, or from pairs.
Result<Dict> dictOf(const Value& value);

/// Python's ast.literal_eval.
std::optional<Value> parseLiteral(std::string_view text);

} // namespace daybook::jinja
