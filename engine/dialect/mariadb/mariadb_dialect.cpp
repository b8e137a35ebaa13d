#include "dialect/mariadb/mariadb_dialect.h"

#include "base/text.h"
#include "dialect/mariadb/mariadb_session.h"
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
        return target().type == "mysql" ? Statements{"mysql", "mariadb"} : Statements{"mariadb", "mysql"};
    }

    Result<std::unique_ptr<Connection>> connect(Access access, std::stop_token stop) const override {
        return connectMariaDb(*this, access, std::move(stop));
    }

    std::string quote(std::string_view identifier) const override {
        return '`' + replaceAll(identifier, "`", "``") + '`';
    }

    /// What a backslash means depends on sql_mode, and hex does not.
    std::string literal(std::string_view text) const override {
        if (text.find('\\') == std::string_view::npos)
            return StandardDialect::literal(text);
        return fmt::format("_utf8mb4 x'{}'", QByteArrayView(text).toByteArray().toHex().toStdString());
    }

    std::string render(const Relation& relation) const override {
        return StandardDialect::render({{}, relation.schema, relation.identifier, relation.quoting});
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

    std::string checksum(std::span<const Column> columns) const override {
        const std::string values = joinMapped(columns, ", ", [&](const Column& column) {
            return fmt::format("ifnull(md5({}), '')", quote(column.name));
        });
        return fmt::format("sum(cast(conv(left(md5(concat_ws(',', {})), 15), 16, 10) as unsigned))", values);
    }

    /// An offset works on a server whose time zone tables were never loaded.
    ZoneSwitch switchZone(const TimeZone& zone) const override {
        const std::string name = hasFixedOffset(zone) ? offsetText(zone.offsetAt({})) : zone.name();
        return {{"set time_zone = " + literal(name)}, {"set time_zone = default"}};
    }

    /// INFORMATION_SCHEMA leaves out temporary tables.
    Result<std::vector<Column>> columns(Connection& connection, const Relation& relation,
                                        std::stop_token stop) const override {
        return readColumnTypes(connection, "show columns from " + render(relation), std::move(stop));
    }

    Result<bool> readsWhole(Connection& connection, std::string_view select,
                            std::stop_token stop) const override {
        TRY_ASSIGN(const auto plan, query(connection, fmt::format("explain {}", select), stop));
        const auto keys = std::ranges::find(plan.columns, "possible_keys", &ResultColumn::name);
        return keys != plan.columns.end() && std::ranges::none_of(plan.rows, [&](const Row& step) {
                   return step[keys - plan.columns.begin()].has_value();
               });
    }

    Statements createIndex(const Relation& table, const Index& index) const override {
        const std::string columns = join(index.columns, ", ");
        const std::string create = fmt::format("alter table {} add {}index ({})", render(table),
                                               index.unique ? "unique " : "", columns);
        return {fmt::format("set @daybook_index = if(exists(\n"
                            "  select 1 from information_schema.statistics where table_schema = {} and "
                            "table_name = {}{}\n  group by index_name\n"
                            "  having group_concat(column_name order by seq_in_index separator ', ') = {}),\n"
                            "  'do 0', {})",
                            schemaLiteral(table), nameLiteral(table),
                            index.unique ? " and not non_unique" : "", literal(replaceAll(columns, "`", "")),
                            literal(create)),
                "prepare daybook_index from @daybook_index", "/*! execute daybook_index */"};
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

    /// Tables with no index are joined by comparing every pair of rows. A subquery that has to be copied, as
    /// these have for their LIMIT and DISTINCT, is given an index.
    Statements merge(const Merge& merge) const override {
        const std::string pairs = fmt::format(
            "{} as DBT_INTERNAL_DEST\njoin (select * from {} limit {}) as DBT_INTERNAL_SOURCE on {}",
            render(merge.table), render(merge.stage), INT64_MAX, mergeCondition(merge));
        const auto eachKey = [&](std::string_view pattern, std::string_view separator) {
            return joinMapped(merge.keys, separator, [&](const std::string& key) {
                return fmt::format(fmt::runtime(pattern), key);
            });
        };
        return updateAndInsert(
            merge, fmt::format("update {}\nset {}", pairs, mergeAssignments(merge, "DBT_INTERNAL_DEST.")),
            fmt::format("left join (select distinct {} from {}) as matched\non {}\nwhere {}",
                        eachKey("DBT_INTERNAL_SOURCE.{}", ", "), pairs,
                        eachKey("matched.{0} = DBT_INTERNAL_SOURCE.{0}", " and "),
                        eachKey("matched.{} is null", " and ")));
    }

    /// One RENAME is atomic, and grants and views go by name.
    Statements swapTable(const Relation& live, std::optional<RelationKind> liveKind, const Relation& built,
                         std::span<const Relation> rebuiltLater,
                         const TableOptions& /*options*/) const override {
        const Relation old = suffixed(*this, live, "__daybook_old_" + digest(live.identifier).substr(0, 6));
        const std::string dropOld = drop(old, liveKind.value_or(RelationKind::Table));
        const auto exchange = [&](const Relation& out, const Relation& in) {
            return fmt::format("{0} to {1}, {2} to {0}", render(live), render(out), render(in));
        };
        if (target().type == "mariadb") // the SELECT fails if `built` is gone, which IF EXISTS would not
            return {dropOld, fmt::format("select 1 from {} limit 0", render(built)),
                    keepingViews(live, rebuiltLater, "rename table if exists " + exchange(old, built),
                                 "rename table " + exchange(built, old)),
                    dropOld};
        // MySQL has neither IF EXISTS here, nor procedural statements outside stored programs.
        if (!liveKind)
            return {fmt::format("rename table {} to {}", render(built), render(live))};
        return {dropOld, "rename table " + exchange(old, built), dropOld};
    }

    std::string seedType(SeedType type) const override {
        return type == SeedType::Timestamp ? "datetime(6)" : StandardDialect::seedType(type);
    }

private:
    /// Makes a change, and undoes it if that broke a view on `live` which worked before.
    std::string keepingViews(const Relation& live, std::span<const Relation> rebuiltLater,
                             std::string_view change, std::string_view undo) const {
        const auto name = [&](const Relation& view) {
            return literal(render({{}, view.schema, view.identifier}));
        };
        const std::string eachView = fmt::format(
            "for v in (select concat('`', replace(table_schema, '`', '``'), '`.`', "
            "replace(table_name, '`', '``'), '`') as name\n"
            "    from information_schema.views where instr(view_definition, {}) having name not in (''{}{})) do",
            name(live), rebuiltLater.empty() ? "" : ", ", joinMapped(rebuiltLater, ", ", name));
        constexpr std::string_view probe = "prepare daybook_view from concat('select * from ', v.name)";
        return fmt::format(
            "begin not atomic\n  declare working, complaint text character set utf8mb4 default '';\n"
            "  {0}\n    begin\n      declare exit handler for sqlexception begin end;\n      {1};\n"
            "      set working = concat(working, ' ', v.name);\n    end;\n  end for;\n  {2};\n"
            "  {0}\n    begin\n      declare exit handler for sqlexception\n"
            "        set complaint = left(concat('the view ', v.name, ' would no longer work'), 500);\n"
            "      if instr(working, concat(' ', v.name)) then {1}; end if;\n    end;\n  end for;\n"
            "  if complaint <> '' then\n    {3};\n    signal sqlstate '45000' set message_text = complaint;\n"
            "  end if;\nend",
            eachView, probe, change, undo);
    }

    std::string folded(const std::string& name, bool /*quoted*/) const override { return name; }

    bool saysAbsent(const SqlError& error) const override { return error.sqlState == "42S02"; }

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
