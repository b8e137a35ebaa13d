#pragma once

#include "sql/flavour.h"

#include <nlohmann/json.hpp>

#include <optional>
#include <string>
#include <vector>

/// PostgreSQL's parse tree, as libpg_query gives it: a node is an object whose one key is its type.
namespace daybook::sql {

using Node = nlohmann::json;

/// The body of the one SELECT that the text holds, without positions, so that equal expressions compare
/// equal. Other flavours are respelled for PostgreSQL's grammar first, as far as that keeps their meaning.
std::optional<Node> parseSelect(std::string_view sql, Flavour flavour);

/// A name, as the catalog spells it, in the form that it has in the tree.
std::string nameInTree(std::string_view name, Flavour flavour);
/// The same for SQL text. Empty unless the text is one name, bare or quoted.
std::string writtenNameInTree(std::string_view text, Flavour flavour);

/// Null, which has no members and no items, where there is no such member.
const Node& member(const Node& node, std::string_view key);
std::string textOf(const Node& node, std::string_view key);
/// The parts of a dotted name or a list of names. A star is empty.
std::vector<std::string> nameParts(const Node& list);
std::optional<std::string> stringConstant(const Node& expression);
/// The name of a column that has no qualifier, or empty.
std::string bareName(const Node& expression);
/// A call's name, with its schema unless that is PostgreSQL's own.
std::string functionName(const Node& call);

} // namespace daybook::sql
