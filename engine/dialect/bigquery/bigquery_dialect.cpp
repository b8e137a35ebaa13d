#include "dialect/bigquery/bigquery_dialect.h"

#include "base/text.h"
#include "dialect/bigquery/bigquery_session.h"
#include "dialect/bigquery/bigquery_tables.h"
#include "dialect/catalog.h"
#include "dialect/standard/standard_dialect.h"
#include "dialect/standard/time_sql.h"

#include <fmt/format.h>

#include <array>

namespace daybook {
namespace {

std::string backslashQuoted(std::string_view text, char quote) {
    std::string quoted(1, quote);
    for (const char c : text) {
        if (c == quote || c == '\\' || c == '\n' || c == '\r')
            quoted += '\\';
        quoted += c == '\n' ? 'n' : c == '\r' ? 'r' : c;
    }
    return quoted + quote;
}

class BigQueryDialect final : public StandardDialect {
public:
    using StandardDialect::StandardDialect;

    Capabilities capabilities() const override {
        return {.transactions = false,
                .transactionalDdl = false,
                .stagesInTransaction = false,
                .sessionStages = false,
                .microbatchKeys = false,
                .scripts = true,
                .ingestionTime = true,
                .partitionFilters = true,
                .mergesByDefault = true,
                .scansCostMoney = true,
                .partitions = PartitionSwap::CopyJobs,
                .maxWriters = 2};
    }

    sql::Flavour flavour() const override { return sql::Flavour::BigQuery; }
    std::size_t maxIdentifierBytes() const override { return 1024; }
    std::string versionQuery() const override { return "select concat('BigQuery, as ', session_user())"; }
    std::string quote(std::string_view identifier) const override { return backslashQuoted(identifier, '`'); }
    std::string literal(std::string_view text) const override { return backslashQuoted(text, '\''); }

    Result<std::unique_ptr<Connection>> connect(Access /*access*/, std::stop_token stop) const override {
        return connectBigQuery(target(), m_api, bigQueryOdbc(target()), std::move(stop));
    }

    /// A string takes the type of the column that it is compared with, and the bare column prunes. Without an
    /// offset it suits a DATETIME, and a TIMESTAMP too if the zone is the session's.
    std::string inWindow(const TimeColumn& column, const Window& window,
                         const TimeZone& zone) const override {
        const auto bound = [&](Instant time) {
            const Bound at(time, zone);
            switch (column.kind) {
            case TimeKind::Date: return "date " + literal(at.date());
            case TimeKind::WallClock: return "datetime " + literal(at.wallText());
            case TimeKind::Instant: return "timestamp " + literal(at.instantText());
            default: return literal(at.startsDay() ? at.date() : at.wallText());
            }
        };
        return halfOpen(operand(column.sql), bound(window.start), bound(window.end));
    }

    std::string batchKey(const TimeColumn& column, const Timeline& timeline) const override {
        const bool hourly = timeline.grain == Grain::Hour;
        if (column.kind == TimeKind::Instant) {
            const std::string zone = literal(timeline.zone.name());
            return hourly ? fmt::format("unix_seconds(timestamp_trunc({}, hour, {}))", column.sql, zone)
                          : fmt::format("date({}, {})", column.sql, zone);
        }
        return hourly ? fmt::format("format_datetime('%F %H', cast({} as datetime))", column.sql)
                      : fmt::format("cast({} as date)", column.sql);
    }

    std::string checksum(std::span<const Column> columns) const override {
        return fmt::format("sum(cast(farm_fingerprint(to_json_string(struct({}))) as numeric))",
                           quotedNames(columns));
    }

    ZoneSwitch switchZone(const TimeZone& zone) const override {
        return {{std::string(bigQuerySetZone) + literal(zone.name())},
                {std::string(bigQuerySetZone) + "'UTC'"}};
    }

    std::string asText(std::string_view expression) const override {
        return fmt::format("cast({} as string)", expression);
    }

    Result<std::vector<Column>> describe(Connection& connection, std::string_view select,
                                         std::stop_token stop) const override {
        TRY_ASSIGN(const auto tried, connection.estimate(select, std::move(stop)));
        if (!tried || tried->columns.empty())
            return fail("BigQuery did not say which columns the query gives");
        std::vector<Column> found;
        for (const ResultColumn& column : tried->columns)
            found.push_back(typedColumn(column.name, column.typeName));
        return found;
    }

    Result<std::vector<Column>> columns(Connection& connection, const Relation& relation,
                                        std::stop_token stop) const override {
        return readColumnTypes(
            connection,
            fmt::format("select column_name, data_type from {}\n"
                        "where table_name = {} and is_hidden = 'NO' order by ordinal_position",
                        catalogView(relation, "COLUMNS"), nameLiteral(relation)),
            std::move(stop));
    }

    Result<std::optional<std::vector<PartitionRows>>>
    partitionRows(Connection& connection, const Relation& table, const std::string& column,
                  const Timeline& timeline, std::stop_token stop) const override {
        // PARTITIONS refuses to read over 1,000 tables, so it has a filter of its own.
        const std::string sql = fmt::format(
            "select column_name, data_type, partition_id, total_rows, unix_micros(last_modified_time)\n"
            "from {0} c\nleft join (select * from {1} where table_name = {2}) p using (table_name)\n"
            "where table_name = {2} and (is_partitioning_column = 'YES' or column_name = '_PARTITIONTIME')",
            catalogView(table, "COLUMNS"), catalogView(table, "PARTITIONS"), nameLiteral(table));
        TRY_ASSIGN(const QueryResult result, query(connection, sql, stop));
        if (result.rows.empty())
            return std::nullopt;
        const std::array by{typedColumn(result.rows[0][0].value_or(""), result.rows[0][1].value_or(""))};
        // An ingestion-time table lacks the column that its partitions were made from.
        if (by[0].name == "_PARTITIONTIME" && !equalsIgnoringCase(column, by[0].name)) {
            TRY_ASSIGN(const auto own, columns(connection, table, stop));
            if (findColumn(own, column))
                return std::nullopt;
        } else if (!findColumn(by, column) || by[0].timeKind == TimeKind::NotTime) {
            return std::nullopt;
        }
        return partitionsOn(timeline, by[0].timeKind, result.rows);
    }

    Statements createSchema(const Relation& relation) const override {
        const std::string location = target().value({"location"});
        return {StandardDialect::createSchema(relation).front() +
                (location.empty() ? "" : " options(location = " + literal(location) + ")")};
    }

    Statements createPartitionedTable(const Relation& table, const Relation& /*stage*/,
                                      std::span<const Column> columns,
                                      const TableOptions& options) const override {
        const auto definition = [&](const Column& column) { return quote(column.name) + " " + column.type; };
        return {"create " +
                tableHeading(fmt::format("{} ({})", render(table), joinMapped(columns, ", ", definition)),
                             options)};
    }

    Statements createStage(const Relation& stage, std::string_view select,
                           const TableOptions& options) const override {
        return {fmt::format("create or replace {} as\n{}",
                            tableHeading(render(stage), bigQueryStageOptions(options)), select)};
    }

    Transaction transaction(const Relation& /*table*/) const override { return {}; }

    Statements replaceRows(const Relation& table, const Relation& stage, std::span<const std::string> columns,
                           const std::function<std::string(std::string_view)>& where) const override {
        if (!where)
            return {insertStage(table, stage, columns)};
        const std::string names = join(columns, ", ");
        return {mergeOnFalse(table, stage, where("DBT_INTERNAL_DEST."),
                             columns.empty() ? "row" : fmt::format("({0}) values ({0})", names))};
    }

    Statements writePartitions(const PartitionWrite& write) const override {
        const std::string window = joinMapped(write.batches.ranges(), " or ", [&](const BatchRange& range) {
            return inWindow({"DBT_INTERNAL_DEST._PARTITIONTIME", TimeKind::Instant},
                            write.timeline.window(range), {});
        });
        return {mergeOnFalse(
            write.table, write.stage, window.empty() ? "false" : window,
            fmt::format("(_PARTITIONTIME, {0}) values (timestamp_trunc(timestamp({1}), {2}), {0})",
                        join(write.columns, ", "), write.field, grainName(write.timeline.grain)))};
    }

    /// A copy is free and atomic, and keeps the access to the table that it overwrites. Only a table whose
    /// partitioning changes has to be dropped first.
    Statements swapTable(const Relation& live, std::optional<RelationKind> liveKind, const Relation& built,
                         std::span<const Relation> rebuiltLater, const TableOptions& options) const override {
        Statements renaming = StandardDialect::swapTable(live, liveKind, built, rebuiltLater, options);
        if (!liveKind)
            return renaming;
        const std::string replacing =
            fmt::format("begin\n  {};\n  {};\nend", copyGrants(live, built), join(renaming, ";\n  "));
        if (liveKind != RelationKind::Table)
            return {replacing};
        return {
            fmt::format("begin\n  create or replace table {} copy {};\nexception when error then\n"
                        "  if @@error.message not like '%partitioning spec%' then raise; end if;\n{};\nend",
                        render(live), render(built), replacing),
            drop(built, RelationKind::Table)};
    }

    std::string remainder(std::string_view expression, std::int64_t divisor) const override {
        return fmt::format("mod({}, {})", expression, divisor);
    }

    std::string seedType(SeedType type) const override {
        constexpr std::array names{"string", "int64", "float64", "bool", "date", "datetime"};
        return names.at(static_cast<std::size_t>(type));
    }

private:
    /// Text is not converted on insertion.
    std::string seedCellSql(const SeedCell& cell) const override {
        const std::string sql = StandardDialect::seedCellSql(cell);
        return cell.declaredType.empty() ? sql : fmt::format("cast({} as {})", sql, cell.declaredType);
    }

    static std::optional<std::vector<PartitionRows>> partitionsOn(const Timeline& timeline, TimeKind kind,
                                                                  const std::vector<Row>& rows) {
        std::vector<PartitionRows> partitions;
        for (const Row& row : rows) {
            PartitionRows partition{.rows = parseInteger(row[3].value_or("")).value_or(0),
                                    .modified = row[4].value_or("")};
            if (const auto id = parsePartitionId(row[2].value_or(""))) {
                // Timestamps are partitioned by UTC; dates and wall-clock times read the same in any zone.
                const Timeline own{id->first, kind == TimeKind::Instant ? TimeZone() : timeline.zone};
                const BatchRange covered = timeline.covering(own.window(own.batchAt(id->second)));
                if (covered.size() != 1)
                    return std::nullopt;
                partition.batch = covered.first;
            }
            if (partition.rows > 0)
                partitions.push_back(std::move(partition));
        }
        return partitions;
    }

    std::string mergeOnFalse(const Relation& table, const Relation& stage, std::string_view where,
                             std::string_view insert) const {
        return fmt::format("merge into {} as DBT_INTERNAL_DEST\nusing {} as DBT_INTERNAL_SOURCE\non false\n"
                           "when not matched by source and ({}) then delete\nwhen not matched then insert {}",
                           render(table), render(stage), where, insert);
    }

    std::string catalogView(const Relation& relation, std::string_view view) const {
        return fmt::format("{}.INFORMATION_SCHEMA.{}", render({relation.database, relation.schema}), view);
    }

    std::string regionView(const std::string& project, std::string_view location,
                           std::string_view view) const {
        return catalogView({project, "region-" + toLower(location)}, view);
    }

    /// What follows OBJECT_PRIVILEGES to choose the relation's.
    std::string privilegesOf(const Relation& relation) const {
        return fmt::format("where object_schema = {} and object_name = {}", schemaLiteral(relation),
                           nameLiteral(relation));
    }

    /// The first statements of a block. A script runs in the location of its tables.
    std::string copyGrants(const Relation& from, const Relation& to) const {
        const std::string location = target().value({"location"});
        const std::string head = fmt::format(
            "select array_agg(concat('grant `', privilege_type, {}, format('%T', grantee))) from {}.`region-",
            literal("` on table " + render(to) + " to "), quote(from.database));
        return fmt::format("declare daybook_grants array<string>;\n"
                           "  execute immediate concat({}, lower({}), {}) into daybook_grants;\n"
                           "  for daybook_grant in (select ddl from unnest(daybook_grants) as ddl) do\n"
                           "    execute immediate daybook_grant.ddl;\n  end for",
                           literal(head), location.empty() ? "@@location" : literal(location),
                           literal("`.INFORMATION_SCHEMA.OBJECT_PRIVILEGES " + privilegesOf(from)));
    }

    Result<std::string> locationOf(Connection& connection, const Relation& relation,
                                   const std::stop_token& stop) const {
        if (std::string given = target().value({"location"}); !given.empty())
            return given;
        TRY_ASSIGN(const auto found,
                   query(connection,
                         fmt::format("select @@location from {} limit 1", catalogView(relation, "TABLES")),
                         stop));
        return found.rows.empty() ? "us" : found.rows[0][0].value_or("us");
    }

    std::string folded(const std::string& name, bool /*quoted*/) const override { return name; }
    bool saysAbsent(const SqlError& error) const override {
        return error.message.find("Not found: Dataset") != std::string::npos;
    }

    TimeKind timeKindOf(std::string_view lowerBaseType) const override {
        if (lowerBaseType == "datetime")
            return TimeKind::WallClock;
        return lowerBaseType == "timestamp" ? TimeKind::Instant : StandardDialect::timeKindOf(lowerBaseType);
    }

    std::string relationsQuery(const Relation& relation) const override {
        return fmt::format("select table_name, table_type from {}\nunion all select null, null",
                           catalogView(relation, "TABLES"));
    }

    std::string schemasQuery() const override {
        return fmt::format("select schema_name from {} order by 1",
                           regionView(home().database, target().value({"location"}, "us"), "SCHEMATA"));
    }

    std::string tableHeading(std::string_view name, const TableOptions& options) const override {
        return fmt::format("table {}{}", name, bigQueryTableClauses(options));
    }

    Result<std::vector<Row>> currentGrants(Connection& connection, const Relation& relation,
                                           std::stop_token stop) const override {
        TRY_ASSIGN(const std::string location, locationOf(connection, relation, stop));
        const std::string sql = fmt::format(
            "select privilege_type, grantee from {}\n{}\n  and not ends_with(grantee, concat(':', session_user()))",
            regionView(relation.database, location, "OBJECT_PRIVILEGES"), privilegesOf(relation));
        TRY_ASSIGN(auto result, query(connection, sql, stop));
        return std::move(result.rows);
    }

    std::string privilegeOn(const std::string& privilege, const Relation& relation,
                            RelationKind kind) const override {
        return fmt::format("{} on {} {}", quote(privilege), kind == RelationKind::View ? "view" : "table",
                           render(relation));
    }

    std::string granteeSql(const std::string& grantee) const override { return literal(grantee); }

    std::shared_ptr<BigQueryApi> m_api = std::make_shared<BigQueryApi>(bigQuerySettings(target()));
};

} // namespace

std::shared_ptr<const Dialect> makeBigQueryDialect(const Target& target) {
    return std::make_shared<BigQueryDialect>(target);
}

} // namespace daybook
