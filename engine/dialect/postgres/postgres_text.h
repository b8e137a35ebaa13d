#pragma once

#include "dialect/dialect.h"

namespace daybook {

/// A string in which nothing is escaped.
std::string dollarQuoted(std::string_view text);

/// A DO statement, whose dollar quotes are longer than any within it.
std::string doBlock(std::string_view body);

/// A literal that a cast to regclass reads as the relation.
std::string regclassText(const Dialect& dialect, const Relation& relation);

} // namespace daybook
