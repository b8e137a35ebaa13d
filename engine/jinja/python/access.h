#pragma once

#include "jinja/object.h"
#include "jinja/python/error.h"

/// Reading from values, as Jinja and Python do. These raise where those would.
namespace daybook::jinja {

/// The value itself; raises its complaint if it is undefined.
const Value& defined(const Value& value);

std::int64_t integerOf(const Value& value);
double numberOf(const Value& value);
const std::string& textOf(const Value& value);

/// `value.name` without the fall back on an item: missing if there is none.
Value ownAttribute(const Value& value, std::string_view name);
Value getAttribute(const Value& value, std::string_view name);
Value getItem(const Value& value, const Value& key);
/// A bound that is none or missing is left open.
Value getSlice(const Value& value, const Value& start, const Value& stop, const Value& step);

/// A real list or tuple, as against a range, a generator or a view of a dict.
bool isPlainSequence(const Value& value);
bool isIterable(const Value& value);
bool isMapping(const Value& value);
/// This uses up a generator.
List toList(const Value& value);
/// From a mapping, or from pairs.
Dict toDict(const Value& value);
/// Python's `dict(...)` of these arguments.
Dict toDict(const Arguments& arguments);
/// A dict's entries as tuples.
List pairsOf(const Dict& entries);
std::int64_t lengthOf(const Value& value);
bool contains(const Value& container, const Value& item);

} // namespace daybook::jinja
