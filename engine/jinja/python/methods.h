#pragma once

#include "jinja/python/builtin.h"

namespace daybook::jinja {

/// Python's method of that name for the value's type; null if there is none.
const Builtin* findMethod(const Value& value, std::string_view name);

std::span<const Builtin> stringMethods();
std::span<const Builtin> stringPredicates();

/// Where `part` first starts in the text, at or after `from`.
std::size_t findText(std::string_view text, std::string_view part, std::size_t from = 0);

/// What filters share with the methods of strings. `text` is a string.
Value replaced(const Value& text, std::string_view from, const Value& to, std::int64_t limit);
Value stripped(const Value& text, const Value& unwanted, bool left = true, bool right = true);
Value centered(const Value& text, std::int64_t width, std::string_view fill = " ");
Value joined(const List& items, std::string_view separator);
bool isAllLower(std::string_view text);
bool isAllUpper(std::string_view text);

} // namespace daybook::jinja
