#pragma once

#include "dialect/dialect.h"

#include <mutex>

namespace daybook {

/// What has been learned of the warehouse's relations, so that each schema and relation is asked about once.
/// Safe from any thread.
class Catalog {
public:
    explicit Catalog(std::shared_ptr<const Dialect> dialect) : m_dialect(std::move(dialect)) {}

    Result<bool> schemaExists(Connection& connection, const Relation& relation, std::stop_token stop);
    /// Nullopt if the relation does not exist.
    Result<std::optional<RelationKind>> kind(Connection& connection, const Relation& relation,
                                             std::stop_token stop);
    /// Empty if the relation does not exist.
    Result<std::vector<Column>> columns(Connection& connection, const Relation& relation,
                                        std::stop_token stop);
    /// `findTime`, among the relation's columns.
    Result<TimeColumn> timeColumn(Connection& connection, const Relation& relation, const std::string& sql,
                                  std::stop_token stop);

    /// From what is already known, without asking.
    std::vector<Column> knownColumns(const Relation& relation) const;

    /// Notes that the relation was just built.
    void built(const Relation& relation, RelationKind kind);
    /// For after SQL that may have changed anything.
    void forget();

private:
    using SchemaKey = std::pair<std::string, std::string>;

    /// The caller holds the mutex.
    Result<const std::optional<Dialect::SchemaListing>*>
    listing(Connection& connection, const Relation& relation, std::stop_token stop);

    std::shared_ptr<const Dialect> m_dialect;
    mutable std::mutex m_schemasMutex;
    mutable std::mutex m_columnsMutex;
    std::map<SchemaKey, std::optional<Dialect::SchemaListing>> m_schemas;
    std::map<Relation, std::vector<Column>> m_columns;
};

/// The column that SQL such as `sold_at` or `"Sold At"` names.
const Column* findColumn(std::span<const Column> columns, std::string_view sql);

/// `sql` is a config's event_time. Its kind is Unknown where it is not one of the columns.
TimeColumn findTime(std::span<const Column> columns, const std::string& sql);

} // namespace daybook
