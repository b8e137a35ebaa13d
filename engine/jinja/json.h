#pragma once

#include "jinja/object.h"

namespace daybook::jinja {

struct JsonStyle {
    bool sortKeys = false;
    std::optional<int> indent;
};

/// Python's json.dumps and json.loads.
Result<std::string> toJson(const Value& value, const JsonStyle& style = {});
Result<Value> fromJson(std::string_view text);

} // namespace daybook::jinja
