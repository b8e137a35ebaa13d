#include "dialect/catalog.h"

#include "base/text.h"

#include <algorithm>

namespace daybook {

Result<const std::optional<Dialect::SchemaListing>*>
Catalog::listing(Connection& connection, const Relation& relation, std::stop_token stop) {
    const SchemaKey key{relation.database, relation.schema};
    auto found = m_schemas.find(key);
    if (found == m_schemas.end()) {
        TRY_ASSIGN(auto listed, m_dialect->listSchema(connection, relation, std::move(stop)));
        found = m_schemas.emplace(key, std::move(listed)).first;
    }
    return &found->second;
}

Result<bool> Catalog::schemaExists(Connection& connection, const Relation& relation, std::stop_token stop) {
    const std::lock_guard lock(m_schemasMutex);
    TRY_ASSIGN(const auto* listed, listing(connection, relation, std::move(stop)));
    return listed->has_value();
}

Result<std::optional<RelationKind>> Catalog::kind(Connection& connection, const Relation& relation,
                                                  std::stop_token stop) {
    const std::lock_guard lock(m_schemasMutex);
    TRY_ASSIGN(const auto* listed, listing(connection, relation, std::move(stop)));
    if (!*listed)
        return std::nullopt;
    const auto found = (*listed)->find(m_dialect->catalogName(relation));
    return found == (*listed)->end() ? std::nullopt : std::optional(found->second);
}

Result<std::vector<Column>> Catalog::columns(Connection& connection, const Relation& relation,
                                             std::stop_token stop) {
    if (auto known = knownColumns(relation); !known.empty())
        return known;
    TRY_ASSIGN(auto found, m_dialect->columns(connection, relation, std::move(stop)));
    const std::lock_guard lock(m_columnsMutex);
    return m_columns[relation] = std::move(found);
}

Result<TimeColumn> Catalog::timeColumn(Connection& connection, const Relation& relation,
                                       const std::string& sql, std::stop_token stop) {
    TRY_ASSIGN(const auto all, columns(connection, relation, std::move(stop)));
    return findTime(all, sql);
}

std::vector<Column> Catalog::knownColumns(const Relation& relation) const {
    const std::lock_guard lock(m_columnsMutex);
    const auto found = m_columns.find(relation);
    return found == m_columns.end() ? std::vector<Column>() : found->second;
}

void Catalog::built(const Relation& relation, RelationKind kind) {
    const std::scoped_lock lock(m_schemasMutex, m_columnsMutex);
    m_columns.erase(relation);
    const auto found = m_schemas.find({relation.database, relation.schema});
    if (found == m_schemas.end())
        return;
    if (found->second)
        (*found->second)[m_dialect->catalogName(relation)] = kind;
    else
        m_schemas.erase(found);
}

void Catalog::forget() {
    const std::scoped_lock lock(m_schemasMutex, m_columnsMutex);
    m_schemas.clear();
    m_columns.clear();
}

const Column* findColumn(std::span<const Column> columns, std::string_view sql) {
    std::string_view name = trim(sql);
    if (name.size() > 2 && (name.front() == '"' || name.front() == '`') && name.back() == name.front())
        name = name.substr(1, name.size() - 2);
    auto found = std::ranges::find(columns, name, &Column::name);
    if (found == columns.end())
        found =
            std::ranges::find_if(columns, [&](const Column& c) { return equalsIgnoringCase(c.name, name); });
    return found == columns.end() ? nullptr : &*found;
}

TimeColumn findTime(std::span<const Column> columns, const std::string& sql) {
    const Column* column = findColumn(columns, sql);
    return {sql, column ? column->timeKind : TimeKind::Unknown};
}

} // namespace daybook
