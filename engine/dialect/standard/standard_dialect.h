#pragma once

#include "dialect/dialect.h"

namespace daybook {

/// Standard SQL and INFORMATION_SCHEMA. A warehouse overrides what it does otherwise.
class StandardDialect : public Dialect {
public:
    explicit StandardDialect(Target target) : m_target(std::move(target)) {}

    const Target& target() const override { return m_target; }
    Capabilities capabilities() const override { return {}; }
    sql::Flavour flavour() const override { return sql::Flavour::Postgres; }
    Relation home() const override;
    std::vector<std::string> adapterNames() const override { return {m_target.type}; }

    std::string quote(std::string_view identifier) const override;
    std::string literal(std::string_view text) const override;
    std::string render(const Relation& relation) const override;
    std::size_t maxIdentifierBytes() const override { return 255; }
    std::string asText(std::string_view expression) const override;
    std::string remainder(std::string_view expression, std::int64_t divisor) const override;

    std::string inWindow(const TimeColumn& column, const Window& window, const TimeZone& zone) const override;
    std::string batchKey(const TimeColumn& column, const Timeline& timeline) const override;
    std::string countByKey(const GroupedCount& count) const override;
    std::optional<std::string> asStored(std::string_view time, const Column& column) const override;
    std::string fingerprint(const std::string& sql, const Column& /*column*/) const override { return sql; }
    std::string checksum(std::span<const Column> columns) const override;
    ZoneSwitch switchZone(const TimeZone& zone) const override;
    Result<bool> sessionIsUtc(Connection& connection, std::stop_token stop) const override;

    Result<std::optional<SchemaListing>> listSchema(Connection& connection, const Relation& relation,
                                                    std::stop_token stop) const override;
    Result<std::vector<std::string>> listSchemas(Connection& connection, std::stop_token stop) const override;
    std::string catalogName(const Relation& relation) const override;
    Result<std::vector<Column>> columns(Connection& connection, const Relation& relation,
                                        std::stop_token stop) const override;
    Result<std::vector<Column>> describe(Connection& connection, std::string_view select,
                                         std::stop_token stop) const override;
    Result<bool> readsWhole(Connection& connection, std::string_view select,
                            std::stop_token stop) const override;
    Result<std::optional<std::vector<PartitionRows>>>
    partitionRows(Connection& connection, const Relation& table, const std::string& column,
                  const Timeline& timeline, std::stop_token stop) const override;
    std::string versionQuery() const override { return "select version()"; }

    Statements createSchema(const Relation& relation) const override;
    std::string createView(const Relation& view, std::string_view select) const override;
    Statements createTable(const Relation& table, std::string_view select,
                           const TableOptions& options) const override;
    Statements createTableLike(const Relation& table, const Relation& stage, std::span<const Column> columns,
                               const TableOptions& options) const override;
    Statements createIndex(const Relation& table, const Index& index) const override;
    std::optional<Index> rangeIndex(const std::string& column) const override;
    Statements indexBlocks(const Relation& table, std::span<const std::string> columns) const override;
    Result<IndexNeed> indexNeed(Connection& connection, const Relation& table,
                                std::span<const std::string> columns, std::stop_token stop) const override;
    std::string drop(const Relation& relation, RelationKind kind) const override;
    std::string addColumn(const Relation& table, const Column& column) const override;
    std::string dropColumn(const Relation& table, const Column& column) const override;
    Statements retypeColumn(const Relation& table, const Column& column) const override;
    Result<Statements> applyGrants(Connection& connection, const Relation& relation, RelationKind kind,
                                   const Grants& grants, std::stop_token stop) const override;

    Relation stageRelation(const Relation& table, const std::string& name) const override;
    Statements createStage(const Relation& stage, std::string_view select,
                           const TableOptions& options) const override;
    std::string dropStage(const Relation& stage) const override;

    Transaction transaction(const Relation& table) const override;
    Statements replaceRows(const Relation& table, const Relation& stage, std::span<const std::string> columns,
                           const std::function<std::string(std::string_view)>& where) const override;
    std::string deleteFrom(const Relation& table) const override { return "delete from " + render(table); }
    std::string keysAmong(const Merge& merge, std::string_view source,
                          std::string_view condition) const override;
    std::string deleteKeys(const Merge& merge) const override;
    Statements merge(const Merge& merge) const override;
    Statements createPartitionedTable(const Relation& table, const Relation& stage,
                                      std::span<const Column> columns,
                                      const TableOptions& options) const override;
    Statements writePartitions(const PartitionWrite& write) const override;
    Statements swapTable(const Relation& live, std::optional<RelationKind> liveKind, const Relation& built,
                         std::span<const Relation> rebuiltLater, const TableOptions& options) const override;
    Statements replaceView(const Relation& live, std::optional<RelationKind> liveKind,
                           std::string_view select, std::span<const Relation> rebuiltLater) const override;

    std::string seedType(SeedType type) const override;
    void addSeedRow(std::string& rows, std::span<const SeedCell> cells) const override;
    std::string insertSeedRows(const Relation& table, std::string_view rows) const override;

protected:
    virtual std::string seedCellSql(const SeedCell& cell) const;
    /// A part of a name as the catalog spells it.
    virtual std::string folded(const std::string& name, bool quoted) const;
    /// One row if the schema is empty, none if it is absent, else each relation's name and its table_type.
    virtual std::string relationsQuery(const Relation& relation) const;
    virtual std::string schemasQuery() const;
    virtual std::string informationSchema(const Relation& /*relation*/) const { return "information_schema"; }
    /// Whether a catalog query failed only because what it asked about does not exist.
    virtual bool saysAbsent(const SqlError& /*error*/) const { return false; }
    /// The name or offset of the session's zone. Empty where sessions have none.
    virtual std::string zoneQuery() const { return {}; }
    /// Each column's name, type, base type, length, precision and scale, in order.
    virtual std::string columnsQuery(const Relation& relation) const;
    virtual TimeKind timeKindOf(std::string_view lowerBaseType) const;
    /// What stands between `create` and `as`, such as `table if not exists "t"`.
    virtual std::string tableHeading(std::string_view name, const TableOptions& options) const;
    /// What completes a new table: its indexes.
    virtual Statements afterCreating(const Relation& table, const TableOptions& options) const;
    /// The start of a DELETE that calls the table DBT_INTERNAL_DEST.
    virtual std::string deleteFromAliased(const Relation& table) const;
    /// Who holds each privilege now, as rows of privilege and grantee, spelt as a REVOKE takes them.
    virtual Result<std::vector<Row>> currentGrants(Connection& connection, const Relation& relation,
                                                   std::stop_token stop) const;
    /// What stands between `grant` and `to`.
    virtual std::string privilegeOn(const std::string& privilege, const Relation& relation,
                                    RelationKind kind) const;
    virtual std::string granteeSql(const std::string& grantee) const { return grantee; }

    /// A column whose base type and sizes are read from a whole type, such as `decimal(10,2)`.
    Column typedColumn(std::string name, std::string type) const;
    /// For a query whose rows begin with each column's name and whole type.
    Result<std::vector<Column>> readColumnTypes(Connection& connection, std::string_view sql,
                                                std::stop_token stop) const;
    std::string schemaLiteral(const Relation& relation) const;
    std::string nameLiteral(const Relation& relation) const { return literal(catalogName(relation)); }
    std::string quotedNames(std::span<const Column> columns) const;
    /// The same name for a table on every machine, however it is quoted.
    std::string lockName(const Relation& table) const;
    std::string insertStage(const Relation& table, const Relation& stage,
                            std::span<const std::string> columns) const;
    /// A merge for a warehouse without MERGE, given its UPDATE and the clauses that keep the staged rows
    /// with no match. Only some ways to write those avoid comparing every pair of rows.
    Statements updateAndInsert(const Merge& merge, std::string update, std::string_view unmatched) const;

private:
    Target m_target;
};

/// The condition on which a merge pairs a row of DBT_INTERNAL_SOURCE with one of DBT_INTERNAL_DEST.
std::string mergeCondition(const Merge& merge);
/// `column = DBT_INTERNAL_SOURCE.column, ...`, each target with the prefix.
std::string mergeAssignments(const Merge& merge, std::string_view prefix = {});

} // namespace daybook
