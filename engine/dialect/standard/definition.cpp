#include "base/containers.h"
#include "base/text.h"
#include "dialect/standard/standard_dialect.h"

#include <fmt/format.h>

#include <algorithm>

namespace daybook {
namespace {

bool sameGrantee(std::string_view a, std::string_view b) {
    const auto bare = [](std::string_view name) {
        std::string text = toLower(name);
        std::erase_if(text, [](char c) { return c == '\'' || c == '"' || c == '`'; });
        return text.ends_with("@%") ? text.substr(0, text.size() - 2) : text;
    };
    return bare(a) == bare(b);
}

} // namespace

Statements StandardDialect::createSchema(const Relation& relation) const {
    return {"create schema if not exists " +
            render({relation.database, relation.schema, {}, relation.quoting})};
}

std::string StandardDialect::createView(const Relation& view, std::string_view select) const {
    return fmt::format("create or replace view {} as\n{}", render(view), select);
}

std::string StandardDialect::tableHeading(std::string_view name, const TableOptions& /*options*/) const {
    return fmt::format("table {}", name);
}

Statements StandardDialect::afterCreating(const Relation& table, const TableOptions& options) const {
    Statements statements;
    for (const Index& index : options.indexes)
        append(statements, createIndex(table, index));
    return statements;
}

Statements StandardDialect::createTable(const Relation& table, std::string_view select,
                                        const TableOptions& options) const {
    Statements statements{fmt::format("create {} as\n{}", tableHeading(render(table), options), select)};
    append(statements, afterCreating(table, options));
    return statements;
}

Statements StandardDialect::createTableLike(const Relation& table, const Relation& stage,
                                            std::span<const Column> /*columns*/,
                                            const TableOptions& options) const {
    Statements statements{fmt::format("create {} as\nselect * from {} limit 0",
                                      tableHeading("if not exists " + render(table), options),
                                      render(stage))};
    append(statements, afterCreating(table, options));
    return statements;
}

Statements StandardDialect::createPartitionedTable(const Relation& table, const Relation& stage,
                                                   std::span<const Column> columns,
                                                   const TableOptions& options) const {
    return createTableLike(table, stage, columns, options);
}

Statements StandardDialect::createIndex(const Relation& /*table*/, const Index& /*index*/) const {
    return {};
}

std::optional<Index> StandardDialect::rangeIndex(const std::string& /*column*/) const {
    return std::nullopt;
}

Statements StandardDialect::indexBlocks(const Relation& /*table*/,
                                        std::span<const std::string> /*columns*/) const {
    return {};
}

std::string StandardDialect::drop(const Relation& relation, RelationKind kind) const {
    const std::string_view noun = kind == RelationKind::View               ? "view"
                                  : kind == RelationKind::MaterializedView ? "materialized view"
                                  : kind == RelationKind::External         ? "external table"
                                                                           : "table";
    return fmt::format("drop {} if exists {}", noun, render(relation));
}

std::string StandardDialect::addColumn(const Relation& table, const Column& column) const {
    return fmt::format("alter table {} add column {} {}", render(table), quote(column.name), column.type);
}

std::string StandardDialect::dropColumn(const Relation& table, const Column& column) const {
    return fmt::format("alter table {} drop column {}", render(table), quote(column.name));
}

Statements StandardDialect::retypeColumn(const Relation& table, const Column& column) const {
    const Column fresh{.name = column.name + "__daybook_new", .type = column.type};
    const std::string name = quote(column.name);
    return {addColumn(table, fresh),
            fmt::format("update {} set {} = cast({} as {}) where true", render(table), quote(fresh.name),
                        name, column.type),
            dropColumn(table, column),
            fmt::format("alter table {} rename column {} to {}", render(table), quote(fresh.name), name)};
}

Result<Statements> StandardDialect::applyGrants(Connection& connection, const Relation& relation,
                                                RelationKind kind, const Grants& grants,
                                                std::stop_token stop) const {
    Statements statements;
    if (grants.empty() || !capabilities().grants)
        return statements;
    TRY_ASSIGN(const auto current, currentGrants(connection, relation, std::move(stop)));
    for (const auto& [privilege, grantees] : grants) {
        for (const Row& row : current) {
            const std::string holder = row[1].value_or("");
            const auto isHolder = [&](const std::string& grantee) { return sameGrantee(grantee, holder); };
            if (equalsIgnoringCase(row[0].value_or(""), privilege) &&
                std::ranges::none_of(grantees, isHolder))
                statements.push_back(fmt::format("revoke {} from {}", privilegeOn(privilege, relation, kind),
                                                 granteeSql(holder)));
        }
        for (const std::string& grantee : grantees)
            statements.push_back(
                fmt::format("grant {} to {}", privilegeOn(privilege, relation, kind), granteeSql(grantee)));
    }
    return statements;
}

std::string StandardDialect::privilegeOn(const std::string& privilege, const Relation& relation,
                                         RelationKind /*kind*/) const {
    return fmt::format("{} on {}", privilege, render(relation));
}

Relation StandardDialect::stageRelation(const Relation& table, const std::string& name) const {
    return {table.database, table.schema, name, table.quoting};
}

Statements StandardDialect::createStage(const Relation& stage, std::string_view select,
                                        const TableOptions& /*options*/) const {
    return {fmt::format("create temporary table {} as\n{}", render(stage), select)};
}

std::string StandardDialect::dropStage(const Relation& stage) const {
    return drop(stage, RelationKind::Table);
}

Statements StandardDialect::swapTable(const Relation& live, std::optional<RelationKind> liveKind,
                                      const Relation& built, std::span<const Relation> /*rebuiltLater*/,
                                      const TableOptions& /*options*/) const {
    Statements statements;
    if (liveKind)
        statements.push_back(drop(live, *liveKind));
    statements.push_back(fmt::format("alter table {} rename to {}", render(built),
                                     render({.identifier = live.identifier, .quoting = live.quoting})));
    return statements;
}

Statements StandardDialect::replaceView(const Relation& live, std::optional<RelationKind> liveKind,
                                        std::string_view select,
                                        std::span<const Relation> /*rebuiltLater*/) const {
    const std::string create = createView(live, select);
    if (!liveKind || liveKind == RelationKind::View)
        return {create};
    // Dropping a table may commit, so the view is first shown to be sound.
    return {fmt::format("select * from (\n{}\n) as daybook_trial limit 0", select), drop(live, *liveKind),
            create};
}

} // namespace daybook
