#include "planner/steps/schema_change.h"

#include "base/containers.h"
#include "base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <climits>

namespace daybook {
namespace {

struct Drift {
    std::vector<Column> added;
    std::vector<Column> removed;
    std::vector<Column> retyped;
    std::vector<Column> widened; ///< Text that has only grown longer, which dbt always makes room for.
};

std::string namesOf(const std::vector<Column>& columns) {
    return joinMapped(columns, ", ", [](const Column& column) { return column.name; });
}

Drift driftBetween(const Task& task, const std::vector<Column>& staged, const std::vector<Column>& existing) {
    const bool typed = task.dialect().capabilities().typedColumns;
    Drift drift;
    for (const Column& column : staged) {
        const Column* old = findColumn(existing, column.name);
        if (!old)
            drift.added.push_back(column);
        else if (typed && old->length && old->baseType == column.baseType &&
                 column.length.value_or(INT_MAX) > old->length)
            drift.widened.push_back(column);
        else if (typed && old->type != column.type && !(old->length && column.length))
            drift.retyped.push_back(column);
    }
    for (const Column& column : existing)
        if (!findColumn(staged, column.name))
            drift.removed.push_back(column);
    return drift;
}

std::string driftText(const Drift& drift) {
    std::vector<std::string> changes;
    for (const auto& [verb, columns] :
         {std::pair{"added", &drift.added}, {"removed", &drift.removed}, {"changed type", &drift.retyped}})
        if (!columns->empty())
            changes.push_back(fmt::format("{}: {}", verb, namesOf(*columns)));
    return join(changes, "; ");
}

Statements alterationsFor(const Task& task, const Relation& table, const Drift& drift) {
    const Dialect& dialect = task.dialect();
    const OnSchemaChange policy = task.config().onSchemaChange;
    Statements statements;
    const auto retype = [&](const std::vector<Column>& columns) {
        for (const Column& column : columns)
            append(statements, dialect.retypeColumn(table, column));
    };
    retype(drift.widened);
    if (policy == OnSchemaChange::AppendNewColumns || policy == OnSchemaChange::SyncAllColumns)
        for (const Column& column : drift.added)
            statements.push_back(dialect.addColumn(table, column));
    if (policy == OnSchemaChange::SyncAllColumns) {
        for (const Column& column : drift.removed)
            statements.push_back(dialect.dropColumn(table, column));
        retype(drift.retyped);
    }
    return statements;
}

std::vector<Note> driftNotes(OnSchemaChange policy, const Drift& drift) {
    std::vector<Note> notes;
    if (policy == OnSchemaChange::Ignore && !drift.added.empty())
        notes.push_back({fmt::format("The table has no column {}, so it is ignored. Set on_schema_change to "
                                     "'append_new_columns', or run with --full-refresh.",
                                     namesOf(drift.added)),
                         true});
    else if (policy != OnSchemaChange::Ignore && !driftText(drift).empty())
        notes.push_back({fmt::format("The model's columns have changed ({}); on_schema_change is followed.",
                                     driftText(drift))});
    if (policy != OnSchemaChange::SyncAllColumns && !drift.retyped.empty())
        notes.push_back({fmt::format("The table has another type for {}, to which the values are cast. Set "
                                     "on_schema_change to 'sync_all_columns', or run with --full-refresh.",
                                     namesOf(drift.retyped)),
                         true});
    return notes;
}

bool inputsExist(const Task& task, const Session& session, NodeIndex index) {
    return std::ranges::all_of(task.manifest().parents[index], [&](NodeIndex parent) {
        const Node& input = task.manifest().node(parent);
        if (input.isEphemeral())
            return inputsExist(task, session, parent);
        return task.catalog()
            .kind(*session.connection, input.relation, session.stop)
            .value_or(std::nullopt)
            .has_value();
    });
}

/// Nullopt where they cannot be told yet, as the query's inputs are still to be built or it is wrong.
std::optional<std::vector<Column>> foreseeColumns(const Task& task, const Session& session,
                                                  const std::string& select) {
    if (!task.config().preHooks.empty() || !task.config().sqlHeader.empty() ||
        !inputsExist(task, session, task.index))
        return std::nullopt;
    const Result<Connection*> connection = session.scratch ? session.scratch() : session.connection;
    if (!connection)
        return std::nullopt;
    auto columns = task.dialect().describe(**connection, select, session.stop);
    return columns ? std::optional(std::move(*columns)) : std::nullopt;
}

} // namespace

Result<Shape> fitColumns(const Task& task, const Relation& table, std::vector<Column> staged,
                         std::vector<Column> existing) {
    const OnSchemaChange policy = task.config().onSchemaChange;
    const Drift drift = existing.empty() ? Drift() : driftBetween(task, staged, existing);
    if (policy == OnSchemaChange::Fail && !driftText(drift).empty())
        return task.refuse(
            fmt::format("the model's columns differ from the table's ({}), and on_schema_change is 'fail'",
                        driftText(drift)),
            "Choose another on_schema_change, or run with --full-refresh.");
    if (policy == OnSchemaChange::Ignore && !drift.removed.empty())
        return task.refuse(
            fmt::format("the model no longer gives the table's column {}", namesOf(drift.removed)),
            "Give it again, set on_schema_change to 'append_new_columns' or 'sync_all_columns', or "
            "run with --full-refresh.");
    if (task.needsPartitionFilter() &&
        (!drift.widened.empty() || (policy == OnSchemaChange::SyncAllColumns && !drift.retyped.empty())))
        return task.refuse(
            "a column's type has changed, and require_partition_filter forbids the update that would convert it",
            "Run with --full-refresh.");
    Shape shape{.alterations = alterationsFor(task, table, drift), .notes = driftNotes(policy, drift)};
    for (const Column& column : staged)
        if (policy != OnSchemaChange::Ignore || !findColumn(drift.added, column.name))
            shape.inserted.push_back(task.dialect().quote(column.name));
    shape.staged = std::move(staged);
    shape.table = std::move(existing);
    return shape;
}

Result<std::optional<Shape>> foreseeShape(const Task& task, const Session& session, const Relation& table,
                                          const std::string& select, std::vector<Column> existing, Job& job) {
    auto staged = foreseeColumns(task, session, select);
    if (!staged)
        return std::nullopt;
    TRY_ASSIGN(Shape shape, fitColumns(task, table, std::move(*staged), std::move(existing)));
    append(job.notes, shape.notes);
    return shape;
}

Result<Shape> settleShape(const Task& task, StepBuilder& builder, const Live* live, const Relation& table,
                          const Relation& stage, const std::optional<Shape>& foreseen) {
    if (!live) {
        if (!foreseen || !foreseen->alterations.empty())
            builder.defer();
        return foreseen.value_or(Shape{.inserted = {"/* the model's columns */"}});
    }
    const Dialect& dialect = task.dialect();
    Connection& connection = *live->session.connection;
    TRY_ASSIGN(auto staged, dialect.columns(connection, stage, live->session.stop));
    TRY_ASSIGN(auto existing, dialect.columns(connection, table, live->session.stop));
    TRY_ASSIGN(Shape shape, fitColumns(task, table, std::move(staged), std::move(existing)));
    if (!foreseen && live->session.onLog)
        for (const Note& note : shape.notes)
            live->session.onLog(note.text);
    return shape;
}

Result<std::vector<std::string>> checkedKeys(const Task& task, const Shape& shape) {
    for (const std::string& key : task.config().uniqueKey)
        if (!shape.staged.empty() &&
            (!findColumn(shape.staged, key) || (!shape.table.empty() && !findColumn(shape.table, key))))
            return task.refuse(
                fmt::format("the unique_key '{}' is not a column of both the model and its table", key),
                fmt::format("The model's columns are {}.", namesOf(shape.staged)));
    return task.config().uniqueKey;
}

Result<Merge> mergeOf(const Task& task, const Relation& table, const Relation& stage, const Shape& shape) {
    const Config& config = task.config();
    if (!config.mergeUpdateColumns.empty() && !config.mergeExcludeColumns.empty())
        return task.refuse("merge_update_columns and merge_exclude_columns are both set",
                           "Keep one of them.");
    Merge merge{.table = table,
                .stage = stage,
                .columns = shape.inserted,
                .updateColumns = config.mergeUpdateColumns,
                .keys = config.uniqueKey,
                .predicates = config.incrementalPredicates,
                .stageColumns = shape.staged,
                .tableColumns = shape.table};
    // A key may be in any partition, but BigQuery refuses a merge that does not mention them.
    if (task.needsPartitionFilter())
        merge.predicates.push_back(
            fmt::format("DBT_INTERNAL_DEST.{0} is null or DBT_INTERNAL_DEST.{0} is not null",
                        config.table.partitioning->field));
    if (config.mergeUpdateColumns.empty())
        std::ranges::copy_if(
            shape.inserted, std::back_inserter(merge.updateColumns), [&](const std::string& column) {
                return std::ranges::none_of(config.mergeExcludeColumns, [&](const std::string& excluded) {
                    return equalsIgnoringCase(task.dialect().quote(excluded), column) || excluded == column;
                });
            });
    return merge;
}

} // namespace daybook
