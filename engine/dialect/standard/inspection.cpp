#include "base/text.h"
#include "dialect/standard/standard_dialect.h"

#include <QRegularExpression>
#include <QUuid>
#include <fmt/format.h>

namespace daybook {
namespace {

RelationKind kindOfTableType(std::string_view tableType) {
    if (tableType == "VIEW")
        return RelationKind::View;
    if (tableType == "MATERIALIZED VIEW")
        return RelationKind::MaterializedView;
    if (tableType == "PARTITIONED TABLE")
        return RelationKind::PartitionedTable;
    return tableType.starts_with("EXTERNAL") ? RelationKind::External : RelationKind::Table;
}

std::optional<int> catalogNumber(const std::optional<std::string>& text) {
    const auto number = parseInteger(text.value_or(""));
    return number && std::in_range<int>(*number) ? std::optional<int>(*number) : std::nullopt;
}

} // namespace

Column StandardDialect::typedColumn(std::string name, std::string type) const {
    static const QRegularExpression parts(R"(^(\w+)(?:\((\d+)(?:, ?(\d+))?\))?)");
    const auto match = parts.match(QString::fromStdString(type));
    Column column{std::move(name), std::move(type), match.captured(1).toStdString()};
    const auto size = catalogNumber(match.captured(2).toStdString());
    column.scale = catalogNumber(match.captured(3).toStdString());
    if (column.scale)
        column.precision = size;
    else if (toLower(column.baseType).ends_with("char") || column.baseType == "STRING")
        column.length = size;
    column.timeKind = timeKindOf(toLower(column.baseType));
    return column;
}

Result<std::vector<Column>> StandardDialect::readColumnTypes(Connection& connection, std::string_view sql,
                                                             std::stop_token stop) const {
    const SqlResult result = connection.execute(sql, std::move(stop));
    std::vector<Column> found;
    if (!result)
        return saysAbsent(result.error()) ? Result<std::vector<Column>>() : fail(result.error().message);
    for (const Row& row : result->rows)
        found.push_back(typedColumn(row[0].value_or(""), row[1].value_or("")));
    return found;
}

std::string StandardDialect::relationsQuery(const Relation& relation) const {
    return fmt::format("select t.table_name, t.table_type from {1}.schemata s\n"
                       "left join {1}.tables t on t.table_schema = {0}\n"
                       "where s.schema_name = {0}",
                       schemaLiteral(relation), informationSchema(relation));
}

std::string StandardDialect::schemasQuery() const {
    return "select schema_name from " + informationSchema(home()) +
           ".schemata\n"
           "where lower(schema_name) <> 'information_schema' order by 1";
}

std::string StandardDialect::columnsQuery(const Relation& relation) const {
    return fmt::format(
        "select column_name, data_type, data_type, character_maximum_length, numeric_precision, "
        "numeric_scale\nfrom information_schema.columns\n"
        "where table_schema = {} and table_name = {} order by ordinal_position",
        schemaLiteral(relation), nameLiteral(relation));
}

TimeKind StandardDialect::timeKindOf(std::string_view lowerBaseType) const {
    if (lowerBaseType == "date")
        return TimeKind::Date;
    if (lowerBaseType == "timestamp without time zone")
        return TimeKind::WallClock;
    return lowerBaseType == "timestamp with time zone" ? TimeKind::Instant : TimeKind::NotTime;
}

Result<std::optional<Dialect::SchemaListing>>
StandardDialect::listSchema(Connection& connection, const Relation& relation, std::stop_token stop) const {
    const SqlResult result = connection.execute(relationsQuery(relation), std::move(stop));
    if (!result && !saysAbsent(result.error()))
        return fail(result.error().message);
    if (!result || result->rows.empty())
        return std::nullopt;
    SchemaListing listing;
    for (const Row& row : result->rows)
        if (row[0])
            listing.emplace(*row[0], kindOfTableType(row[1].value_or("")));
    return listing;
}

Result<std::vector<std::string>> StandardDialect::listSchemas(Connection& connection,
                                                              std::stop_token stop) const {
    TRY_ASSIGN(const auto result, query(connection, schemasQuery(), stop));
    std::vector<std::string> names;
    names.reserve(result.rows.size());
    for (const Row& row : result.rows)
        names.push_back(row[0].value_or(""));
    return names;
}

Result<std::vector<Column>> StandardDialect::columns(Connection& connection, const Relation& relation,
                                                     std::stop_token stop) const {
    TRY_ASSIGN(const auto result, query(connection, columnsQuery(relation), stop));
    std::vector<Column> found;
    for (const Row& row : result.rows) {
        const std::string baseType = row[2].value_or("");
        found.push_back({row[0].value_or(""), row[1].value_or(""), baseType, catalogNumber(row[3]),
                         catalogNumber(row[4]), catalogNumber(row[5]), timeKindOf(toLower(baseType))});
    }
    return found;
}

Result<std::vector<Column>> StandardDialect::describe(Connection& connection, std::string_view select,
                                                      std::stop_token stop) const {
    const std::string name = "daybook_shape_" + QUuid::createUuid().toString(QUuid::Id128).toStdString();
    const Relation stage = stageRelation(home(), name);
    const std::string noRows =
        fmt::format("select * from (\n{}\n) as daybook_shape where 1 = 0 limit 0", select);
    for (const std::string& statement : createStage(stage, noRows, {}))
        TRY(query(connection, statement, stop));
    auto found = columns(connection, stage, stop);
    const auto dropped = query(connection, dropStage(stage));
    if (found && !dropped)
        return fail(dropped.error());
    return found;
}

Result<bool> StandardDialect::sessionIsUtc(Connection& connection, std::stop_token stop) const {
    if (zoneQuery().empty())
        return true;
    TRY_ASSIGN(const auto result, query(connection, zoneQuery(), stop));
    static const QRegularExpression utc(R"(^((Etc/)?(UTC|UCT|GMT|Universal|Zulu)|\+00:00)$)",
                                        QRegularExpression::CaseInsensitiveOption);
    return !result.rows.empty() &&
           utc.match(QString::fromStdString(result.rows[0][0].value_or(""))).hasMatch();
}

Result<IndexNeed> StandardDialect::indexNeed(Connection& /*connection*/, const Relation& /*table*/,
                                             std::span<const std::string> /*columns*/,
                                             std::stop_token /*stop*/) const {
    return {};
}

Result<bool> StandardDialect::readsWhole(Connection& /*connection*/, std::string_view /*select*/,
                                         std::stop_token /*stop*/) const {
    return false;
}

Result<std::optional<std::vector<PartitionRows>>>
StandardDialect::partitionRows(Connection& /*connection*/, const Relation& /*table*/,
                               const std::string& /*column*/, const Timeline& /*timeline*/,
                               std::stop_token /*stop*/) const {
    return std::nullopt;
}

Result<std::vector<Row>> StandardDialect::currentGrants(Connection& connection, const Relation& relation,
                                                        std::stop_token stop) const {
    const std::string sql =
        fmt::format("select privilege_type, grantee from information_schema.table_privileges\n"
                    "where table_schema = {} and table_name = {}",
                    schemaLiteral(relation), nameLiteral(relation));
    TRY_ASSIGN(auto result, query(connection, sql, stop));
    return std::move(result.rows);
}

} // namespace daybook
