#pragma once

#include "compile/compiler.h"
#include "jinja/value.h"
#include "sql/flavour.h"

namespace daybook {

struct PlacedSql {
    std::string sql;
    std::vector<InputUse> inputs;
};

/// Fits each relation that a template printed to its place. One that is read through a subquery, a stand-in
/// or SQLite's joined name gets its own name as an alias, unless the user gave one. In a comment or a string
/// it is only its name.
PlacedSql placeRelations(std::string_view text, std::span<const jinja::Mark> marks, sql::Flavour flavour);

} // namespace daybook
