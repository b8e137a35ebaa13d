#pragma once

#include "planner/steps/step_builder.h"

namespace daybook {

/// How a model's columns go into its table.
struct Shape {
    std::vector<Column> staged;        ///< Empty in a forecast that could not tell.
    std::vector<Column> table;         ///< Empty if there is no table yet.
    std::vector<std::string> inserted; ///< Quoted.
    Statements alterations;            ///< What on_schema_change asks for.
    std::vector<Note> notes;
};

/// Follows on_schema_change, and refuses what would lose or misplace data.
Result<Shape> fitColumns(const Task& task, const Relation& table, std::vector<Column> staged,
                         std::vector<Column> existing);

/// `fitColumns` for the columns that the query would give, if those can be told yet. The job gets its notes.
Result<std::optional<Shape>> foreseeShape(const Task& task, const Session& session, const Relation& table,
                                          const std::string& select, std::vector<Column> existing, Job& job);

/// The shape as it was foreseen, where that holds. Otherwise the part defers, and once it is live the shape
/// is read from the stage and the table.
Result<Shape> settleShape(const Task& task, StepBuilder& builder, const Live* live, const Relation& table,
                          const Relation& stage, const std::optional<Shape>& foreseen);

/// The model's unique_key, checked against the staged columns.
Result<std::vector<std::string>> checkedKeys(const Task& task, const Shape& shape);

/// dbt's merge of the stage into the table, with the model's keys, predicates and update columns.
Result<Merge> mergeOf(const Task& task, const Relation& table, const Relation& stage, const Shape& shape);

} // namespace daybook
