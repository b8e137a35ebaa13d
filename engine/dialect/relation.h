#pragma once

#include <optional>
#include <string>
#include <vector>

namespace daybook {

struct Quoting {
    bool database = true;
    bool schema = true;
    bool identifier = true;
    auto operator<=>(const Quoting&) const = default;
};

/// The name of a table or view. An empty part is left out when it is rendered.
struct Relation {
    std::string database;
    std::string schema;
    std::string identifier;
    Quoting quoting;
    auto operator<=>(const Relation&) const = default;
};

enum class RelationKind { Table, PartitionedTable, View, MaterializedView, External };

/// Whether the relation exists, and is one that rows can be written to.
inline bool isTable(std::optional<RelationKind> kind) {
    return kind == RelationKind::Table || kind == RelationKind::PartitionedTable;
}

enum class TimeKind {
    Unknown, ///< Not looked up, or held in a type that may be any of the others, as on SQLite.
    Date,
    WallClock,
    Instant,
    NotTime,
};

struct Column {
    std::string name;
    std::string type;     ///< Whole, as DDL takes it: `numeric(10,2)`.
    std::string baseType; ///< As dbt's Column.dtype has it: `numeric`.
    std::optional<int> length;
    std::optional<int> precision;
    std::optional<int> scale;
    TimeKind timeKind = TimeKind::Unknown;
};

/// What dates a row.
struct TimeColumn {
    std::string sql; ///< A column or an expression, ready to stand in a statement.
    TimeKind kind = TimeKind::Unknown;
};

} // namespace daybook
