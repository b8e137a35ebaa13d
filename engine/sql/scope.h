#pragma once

#include "sql/batch_time.h"
#include "sql/syntax.h"

#include <set>

namespace daybook::sql {

/// A column of some rows, or a gap: any number of columns whose names are not known.
struct Field {
    std::string name;
    MaybeTime time;
    bool gap = false;
    /// It lies somewhere among the columns of the gap that follows it.
    bool adrift = false;
    int source = -1; ///< The item of the FROM clause that it comes from.
};

using Fields = std::vector<Field>;

inline Fields unknownFields() {
    return {Field{.gap = true}};
}

/// How many fields, from the first, stand at known positions.
std::size_t placedCount(const Fields& fields);
/// The field that a name surely means, or null.
const Field* findField(const Fields& fields, std::string_view name, Flavour flavour);
/// The fields under a list of new names for the first of them.
Fields renamed(Fields fields, const std::vector<std::string>& names);

/// What a FROM clause, or a part of one, shows to expressions.
struct Scope {
    std::vector<std::pair<std::string, Fields>> items; ///< By alias.
    Fields star;
    /// The filtered items, in groups within which each row is known to come from one batch.
    std::vector<std::set<int>> islands;

    const Fields* item(std::string_view alias) const;
    /// `name` is a column's dotted name.
    const Field* find(const std::vector<std::string>& name, Flavour flavour) const;
    /// Records that two items' rows come from the same batch.
    void link(int source, int otherSource);
    /// For the side of an outer join that may find no row.
    void allowNulls();
};

} // namespace daybook::sql
