#include "dialect/snowflake/snowflake_dialect.h"

#include "base/text.h"
#include "dialect/snowflake/snowflake_session.h"
#include "dialect/standard/standard_dialect.h"
#include "dialect/standard/time_sql.h"

#include <fmt/format.h>

#include <algorithm>

namespace daybook {
namespace {

class SnowflakeDialect final : public StandardDialect {
public:
    using StandardDialect::StandardDialect;

    Capabilities capabilities() const override {
        return {.transactionalDdl = false,
                .stagesInTransaction = false,
                .microbatchKeys = false,
                .mergesByDefault = true,
                .overwritesTables = true};
    }

    sql::Flavour flavour() const override { return sql::Flavour::Snowflake; }
    std::string versionQuery() const override { return "select 'Snowflake ' || current_version()"; }

    Relation home() const override {
        Relation home = StandardDialect::home();
        home.quoting = {false, false, false};
        return home;
    }

    Result<std::unique_ptr<Connection>> connect(Access /*access*/, std::stop_token stop) const override {
        return connectSnowflake(*this, std::move(stop));
    }

    std::string literal(std::string_view text) const override {
        return StandardDialect::literal(replaceAll(text, "\\", "\\\\"));
    }

    /// A bound of another type than the column's would be converted through the session's zone. An untyped
    /// string takes the column's type.
    std::string inWindow(const TimeColumn& column, const Window& window,
                         const TimeZone& zone) const override {
        const auto bound = [&](Instant time) {
            const Bound at(time, zone);
            switch (column.kind) {
            case TimeKind::Date: return literal(at.date()) + "::date";
            case TimeKind::WallClock: return literal(at.wallText()) + "::timestamp_ntz";
            case TimeKind::Instant: return literal(at.instantText()) + "::timestamp_tz";
            default: return literal(at.instantText());
            }
        };
        return halfOpen(operand(column.sql), bound(window.start), bound(window.end));
    }

    std::string batchKey(const TimeColumn& column, const Timeline& timeline) const override {
        std::string wall = fmt::format("to_char({}::timestamp_ntz, 'YYYY-MM-DD{}')", operand(column.sql),
                                       timeline.grain == Grain::Hour ? " HH24" : "");
        if (column.kind != TimeKind::Instant && column.kind != TimeKind::Unknown)
            return wall;
        std::string slot =
            fmt::format("floor(date_part(epoch_second, {0}) / {1}) * {1}", column.sql, slotSeconds(timeline));
        if (column.kind == TimeKind::Instant || timeline.zone.isUtc())
            return slot;
        return fmt::format("iff(system$typeof({}) rlike 'TIMESTAMP_L?TZ.*', to_char({}), {})", column.sql,
                           slot, wall);
    }

    std::string checksum(std::span<const Column> columns) const override {
        return fmt::format("hash_agg({})", quotedNames(columns));
    }

    ZoneSwitch switchZone(const TimeZone& zone) const override {
        return {{"alter session set timezone = " + literal(zone.name())}, {"alter session unset timezone"}};
    }

    /// Unlike INFORMATION_SCHEMA, it is quick and needs no running warehouse.
    Result<std::vector<Column>> columns(Connection& connection, const Relation& relation,
                                        std::stop_token stop) const override {
        return readColumnTypes(connection, "describe table " + render(relation), std::move(stop));
    }

    std::string createView(const Relation& view, std::string_view select) const override {
        return fmt::format("create or replace view {} copy grants as\n{}", render(view), select);
    }

    /// A column may only be made wider in place.
    Statements retypeColumn(const Relation& table, const Column& column) const override {
        Statements copy = StandardDialect::retypeColumn(table, column);
        if (!column.length)
            return copy;
        return {fmt::format(
            "execute immediate {}",
            literal(fmt::format("begin\n  alter table {} alter column {} set data type {};\n"
                                "exception when statement_error then\n  {};\nend",
                                render(table), quote(column.name), column.type, join(copy, ";\n  "))))};
    }

    /// DROP cannot be kept to temporary tables, so the name is one that no model has.
    Relation stageRelation(const Relation& table, const std::string& name) const override {
        Relation stage = StandardDialect::stageRelation(table, name + " (temporary)");
        stage.quoting.identifier = true;
        return stage;
    }

    /// A clone copies no rows, and takes the grants of the table that it replaces.
    Statements swapTable(const Relation& live, std::optional<RelationKind> liveKind, const Relation& built,
                         std::span<const Relation> /*rebuiltLater*/,
                         const TableOptions& options) const override {
        Statements statements;
        if (liveKind && liveKind != RelationKind::Table)
            statements.push_back(drop(live, *liveKind));

        statements.push_back(fmt::format("create or replace {} clone {} copy grants",
                                         tableHeading(render(live), options), render(built)));
        if (!options.clusterBy.empty()) // a clone starts with it suspended
            statements.push_back(fmt::format("alter table {} resume recluster", render(live)));
        statements.push_back(drop(built, RelationKind::Table));
        return statements;
    }

    std::string seedType(SeedType type) const override {
        return type == SeedType::Timestamp ? "timestamp_ntz" : StandardDialect::seedType(type);
    }

private:
    std::string folded(const std::string& name, bool quoted) const override {
        return quoted ? name : toUpper(name);
    }
    bool saysAbsent(const SqlError& error) const override {
        return error.message.find("does not exist") != std::string::npos;
    }

    std::string zoneQuery() const override {
        return "select iff(to_char('2024-01-01'::timestamp_ltz, 'TZHTZM') in ('Z', '+0000')\n"
               "  and to_char('2024-07-01'::timestamp_ltz, 'TZHTZM') in ('Z', '+0000'), 'UTC', 'other')";
    }

    std::string informationSchema(const Relation& relation) const override {
        return render(
            {relation.database, {}, "information_schema", {relation.quoting.database, false, false}});
    }

    TimeKind timeKindOf(std::string_view lowerBaseType) const override {
        if (lowerBaseType == "timestamp_ltz" || lowerBaseType == "timestamp_tz")
            return TimeKind::Instant;
        return lowerBaseType == "timestamp_ntz" ? TimeKind::WallClock
                                                : StandardDialect::timeKindOf(lowerBaseType);
    }

    std::string tableHeading(std::string_view name, const TableOptions& options) const override {
        return fmt::format("{}table {}", options.transient.value_or(true) ? "transient " : "", name);
    }

    /// CREATE TABLE AS takes a clustering key only with a list of columns.
    Statements afterCreating(const Relation& table, const TableOptions& options) const override {
        if (options.clusterBy.empty())
            return {};
        return {fmt::format("alter table {} cluster by ({})", render(table), join(options.clusterBy, ", "))};
    }

    Result<std::vector<Row>> currentGrants(Connection& connection, const Relation& relation,
                                           std::stop_token stop) const override {
        TRY_ASSIGN(const auto shown, query(connection, "show grants on " + render(relation), stop));
        const auto field = [&](const Row& row, std::string_view name) {
            const auto column = std::ranges::find(shown.columns, name, &ResultColumn::name);
            return column == shown.columns.end() ? std::nullopt : row[column - shown.columns.begin()];
        };
        std::vector<Row> grants;
        for (const Row& row : shown.rows)
            if (field(row, "granted_to") == "ROLE")
                grants.push_back({field(row, "privilege"), field(row, "grantee_name")});
        return grants;
    }
};

} // namespace

std::shared_ptr<const Dialect> makeSnowflakeDialect(const Target& target) {
    return std::make_shared<SnowflakeDialect>(target);
}

} // namespace daybook
