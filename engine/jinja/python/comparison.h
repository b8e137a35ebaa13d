#pragma once

#include "jinja/value.h"

#include <compare>

namespace daybook::jinja {

/// How far comparing and printing go into nested values, which may be circular.
inline constexpr int maxValueDepth = 100;

bool areEqual(const Value& a, const Value& b, int depth = 0);

/// For `<` and its kin. Raises where Python has no order between the two.
std::partial_ordering order(const Value& a, const Value& b, int depth = 0);

std::size_t hashOf(const Value& value);

/// The value itself; raises if it cannot be a dict's key or a set's member.
const Value& hashable(const Value& value);

/// Python's stable sort, by a key for each item.
List sortedBy(const List& items, const List& keys, bool reverse);

} // namespace daybook::jinja
