#include "dialect/mariadb/mariadb_dialect.h"

#include "base/containers.h"
#include "base/text.h"
#include "dialect/mariadb/mariadb_keys.h"
#include "dialect/mariadb/mariadb_session.h"
#include "dialect/mariadb/mariadb_swap.h"
#include "dialect/standard/standard_dialect.h"
#include "dialect/standard/time_sql.h"

#include <QByteArray>
#include <fmt/format.h>

#include <algorithm>

namespace daybook {
namespace {

/// MariaDB and MySQL. dbt's schema is their database.
class MariaDbDialect final : public StandardDialect {
public:
    using StandardDialect::StandardDialect;

    Capabilities capabilities() const override { return {.transactionalDdl = false, .sessionLocks = true}; }
    sql::Flavour flavour() const override { return sql::Flavour::MySql; }
    Relation home() const override { return {.schema = target().value({"schema", "database"})}; }
    std::size_t maxIdentifierBytes() const override { return 64; }

    std::vector<std::string> adapterNames() const override {
        return isMySql(target()) ? Statements{"mysql", "mariadb"} : Statements{"mariadb", "mysql"};
    }

    Result<std::unique_ptr<Connection>> connect(Access access, std::stop_token stop) const override {
        return connectMariaDb(*this, access, std::move(stop));
    }

    std::string quote(std::string_view identifier) const override { return inQuotes(identifier, '`'); }

    /// What a backslash means depends on sql_mode, and hex does not.
    std::string literal(std::string_view text) const override {
        if (text.find('\\') == std::string_view::npos)
            return StandardDialect::literal(text);
        return fmt::format("_utf8mb4 x'{}'", QByteArrayView(text).toByteArray().toHex().toStdString());
    }

    std::string render(const Relation& relation) const override {
        return StandardDialect::render({{}, relation.schema, relation.identifier, relation.quoting});
    }

    std::string asText(std::string_view expression) const override {
        return fmt::format("cast({} as char)", expression);
    }

    /// A literal cannot carry an offset, and a TIMESTAMP reads it in the session's zone. So that is tested by
    /// its seconds since 1970, within loose bounds that an index can use.
    std::string inWindow(const TimeColumn& column, const Window& window,
                         const TimeZone& zone) const override {
        const Bound from(window.start, zone);
        const Bound to(window.end, zone);
        const std::string sql = operand(column.sql);
        if (column.kind == TimeKind::Instant)
            return halfOpen("unix_timestamp(" + sql + ")", fmt::to_string(from.epochSeconds()),
                            fmt::to_string(to.epochSeconds())) +
                   " and " +
                   halfOpen(sql, literal(dateText(from.wall - std::chrono::days(2))),
                            literal(dateText(to.wall + std::chrono::days(3))));
        return halfOpen(sql, "timestamp " + literal(from.wallText()), "timestamp " + literal(to.wallText()));
    }

    std::string batchKey(const TimeColumn& column, const Timeline& timeline) const override {
        if (column.kind == TimeKind::Instant)
            return fmt::format("unix_timestamp({0}) div {1} * {1}", column.sql, slotSeconds(timeline));
        return timeline.grain == Grain::Hour ? fmt::format("date_format({}, '%Y-%m-%d %H')", column.sql)
                                             : fmt::format("date({})", column.sql);
    }

    /// MySQL's CAST knows no timestamp.
    std::optional<std::string> asStored(std::string_view time, const Column& column) const override {
        return StandardDialect::asStored(time, {.type = replaceAll(column.type, "timestamp", "datetime")});
    }

    /// MySQL has had no md5() since 9.6.
    std::string checksum(std::span<const Column> columns) const override {
        const auto hashed = [&](const std::string& value) {
            return isMySql(target()) ? "sha2(" + value + ", 256)" : "md5(" + value + ")";
        };
        const std::string values = joinMapped(columns, ", ", [&](const Column& column) {
            return fmt::format("ifnull({}, '')", hashed(quote(column.name)));
        });
        return fmt::format("sum(cast(conv(left({}, 15), 16, 10) as unsigned))",
                           hashed("concat_ws(',', " + values + ")"));
    }

    /// An offset works on a server whose time zone tables were never loaded.
    ZoneSwitch switchZone(const TimeZone& zone) const override {
        const std::string name = hasFixedOffset(zone) ? offsetText(zone.offsetAt({})) : zone.name();
        const std::string enter = "set time_zone = " + literal(name);
        if (!isMySql(target()))
            return {{enter}, {"set time_zone = default"}};
        return {{enter, mySqlExactInstants},
                {"set time_zone = default, sql_mode = default", mySqlExactInstants}};
    }

    /// INFORMATION_SCHEMA leaves out temporary tables.
    Result<std::vector<Column>> columns(Connection& connection, const Relation& relation,
                                        std::stop_token stop) const override {
        return readColumnTypes(connection, "show columns from " + render(relation), std::move(stop));
    }

    Result<bool> readsWhole(Connection& connection, std::string_view select,
                            std::stop_token stop) const override {
        TRY_ASSIGN(const auto plan,
                   query(connection, fmt::format("explain format=traditional {}", select), stop));
        const auto keys = std::ranges::find(plan.columns, "possible_keys", &ResultColumn::name);
        return keys != plan.columns.end() && std::ranges::none_of(plan.rows, [&](const Row& step) {
                   return step[keys - plan.columns.begin()].has_value();
               });
    }

    Statements createIndex(const Relation& table, const Index& index) const override {
        const std::string columns = join(index.columns, ", ");
        const std::string create = fmt::format("alter table {} add {}index ({})", render(table),
                                               index.unique ? "unique " : "", columns);
        return executeText(
            fmt::format("if(exists(\n"
                        "  select 1 from information_schema.statistics where table_schema = {} and "
                        "table_name = {}{}\n  group by index_name\n"
                        "  having group_concat(column_name order by seq_in_index separator ', ') = {}),\n"
                        "  'do 0', {})",
                        schemaLiteral(table), nameLiteral(table), index.unique ? " and not non_unique" : "",
                        literal(replaceAll(columns, "`", "")), literal(create)));
    }

    std::optional<Index> rangeIndex(const std::string& column) const override { return Index{{column}}; }

    Statements retypeColumn(const Relation& table, const Column& column) const override {
        return {fmt::format("alter table {} modify column {} {}", render(table), quote(column.name),
                            column.type)};
    }

    std::string dropStage(const Relation& stage) const override {
        return "drop temporary table if exists " + render(stage);
    }

    /// The named lock outlives the commits that DDL causes. At this level a DELETE also locks the gaps in its
    /// window, which keeps other tools' rows out until the commit.
    Transaction transaction(const Relation& table) const override {
        const std::string lock = literal(lockName(table));
        const std::string release = fmt::format("do release_lock({})", lock);
        return {{fmt::format("select get_lock({}, 31536000)", lock),
                 "set transaction isolation level repeatable read", "start transaction"},
                {"commit", release},
                {"rollback", release}};
    }

    /// A plain DELETE runs its subquery again for each row, and only this longer form joins.
    std::string deleteFrom(const Relation& table) const override {
        return fmt::format("delete {0} from {0}", render(table));
    }

    /// MySQL takes a table that was just built to hold one row, and would read a plain subquery for each.
    std::string keysAmong(const Merge& merge, std::string_view source,
                          std::string_view condition) const override {
        const KeyLookup lookup(merge);
        if ((!lookup.hasLongKeys() && !isMySql(target())) || !std::ranges::all_of(merge.keys, isPlainName))
            return StandardDialect::keysAmong(merge, source, condition);
        return fmt::format(
            "({}) in (select {}\n  from {} as DBT_INTERNAL_SOURCE{}{})", join(lookup.ofPlain(""), ", "),
            join(lookup.ofIndexed("DBT_INTERNAL_SOURCE."), ", "),
            lookup.indexed(condition.empty() ? KeyLookup::Keep::Keys : KeyLookup::Keep::AllColumns, source),
            condition.empty() ? "" : " where ", condition);
    }

    /// MySQL reads a temporary table only once in a statement, so the keys that match get one of their own.
    Statements merge(const Merge& merge) const override {
        if (merge.keys.empty())
            return StandardDialect::merge(merge);
        const KeyLookup lookup(merge);
        std::string pairs =
            fmt::format("{} as DBT_INTERNAL_DEST\njoin {} as DBT_INTERNAL_SOURCE on {}", render(merge.table),
                        lookup.indexed(KeyLookup::Keep::AllColumns, render(merge.stage)),
                        lookup.pairing("DBT_INTERNAL_SOURCE.", "DBT_INTERNAL_DEST."));
        for (const std::string& predicate : merge.predicates)
            pairs += fmt::format(" and ({})", predicate);
        const Relation matched = stageRelation(merge.table, "daybook_matched");
        const auto staged = [](const std::string& key) { return "DBT_INTERNAL_SOURCE." + key; };
        Statements statements{dropStage(matched)};
        append(statements,
               createStage(matched,
                           fmt::format("select {} from {}", joinMapped(merge.keys, ", ", staged), pairs),
                           {}));
        append(statements,
               updateAndInsert(
                   merge,
                   fmt::format("update {}\nset {}", pairs, mergeAssignments(merge, "DBT_INTERNAL_DEST.")),
                   fmt::format("left join {} as matched\non {}\nwhere matched.{} is null",
                               lookup.indexed(KeyLookup::Keep::DistinctKeys, render(matched)),
                               lookup.pairing("matched.", "DBT_INTERNAL_SOURCE."), merge.keys.front())));
        return statements;
    }

    Statements swapTable(const Relation& live, std::optional<RelationKind> liveKind, const Relation& built,
                         std::span<const Relation> rebuiltLater,
                         const TableOptions& /*options*/) const override {
        const Relation old = suffixed(*this, live, "__daybook_old_" + digest(live.identifier).substr(0, 6));
        const RenameSwap swap{live, built, old, rebuiltLater};
        const std::string dropOld = drop(old, liveKind.value_or(RelationKind::Table));
        Statements statements{dropOld};
        append(statements, isMySql(target()) ? mySqlSwap(*this, swap) : mariaDbSwap(*this, swap));
        statements.push_back(dropOld);
        return statements;
    }

    std::string seedType(SeedType type) const override {
        return type == SeedType::Timestamp ? "datetime(6)" : StandardDialect::seedType(type);
    }

private:
    std::string folded(const std::string& name, bool /*quoted*/) const override { return name; }

    bool saysAbsent(const SqlError& error) const override {
        return error.sqlState == "42S02" || error.message.starts_with("Unknown database");
    }

    TimeKind timeKindOf(std::string_view lowerBaseType) const override {
        if (lowerBaseType == "datetime")
            return TimeKind::WallClock;
        return lowerBaseType == "timestamp" ? TimeKind::Instant : StandardDialect::timeKindOf(lowerBaseType);
    }

    std::string zoneQuery() const override {
        return "select if(@@time_zone = 'SYSTEM', @@system_time_zone, @@time_zone)";
    }

    std::string schemasQuery() const override {
        return "select schema_name from information_schema.schemata\n"
               "where schema_name not in ('information_schema', 'mysql', 'performance_schema', 'sys') order by 1";
    }

    std::string deleteFromAliased(const Relation& table) const override {
        return fmt::format("delete DBT_INTERNAL_DEST from {} as DBT_INTERNAL_DEST", render(table));
    }
};

} // namespace

std::shared_ptr<const Dialect> makeMariaDbDialect(const Target& target) {
    return std::make_shared<MariaDbDialect>(target);
}

} // namespace daybook
