#pragma once

#include "dialect/dialect.h"

namespace daybook {

/// A string in which nothing is escaped.
std::string dollarQuoted(std::string_view text);

/// A DO statement, whose dollar quotes are longer than any within it.
std::string doBlock(std::string_view body);

/// A literal that a cast to regclass reads as the relation.
std::string regclassText(const Dialect& dialect, const Relation& relation);

/// A statement that puts the table or view `built` in the place of `live`, which may be absent, and keeps the
/// grants and views on `live`. Of those views, only the `expendable` may be lost.
std::string postgresSwap(const Dialect& dialect, const Relation& live, const Relation& built,
                         std::span<const Relation> expendable);

} // namespace daybook
