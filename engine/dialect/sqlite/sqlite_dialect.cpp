#include "dialect/sqlite/sqlite_dialect.h"

#include "base/containers.h"
#include "base/text.h"
#include "connection/sqlite/sqlite_connection.h"
#include "dialect/sqlite/sqlite_time.h"
#include "dialect/standard/standard_dialect.h"
#include "dialect/standard/time_sql.h"

#include <fmt/format.h>

#include <algorithm>

namespace daybook {
namespace {

/// A stage's schema. The dot tells it from a schema of the user's that is called temp.
constexpr std::string_view sqliteTemporary = "temp.";

/// One file holds every schema, as views and transactions cannot span files: `raw.orders` is the one
/// identifier "raw.orders", and the schema `main` has bare names.
class SqliteDialect final : public StandardDialect {
public:
    using StandardDialect::StandardDialect;

    Capabilities capabilities() const override {
        return {.rereadsStages = true, .grants = false, .typedColumns = false};
    }
    sql::Flavour flavour() const override { return sql::Flavour::Sqlite; }
    Relation home() const override {
        return {.database = "main", .schema = target().value({"schema"}, "main")};
    }
    std::string versionQuery() const override { return "select 'SQLite ' || sqlite_version()"; }

    Result<std::unique_ptr<Connection>> connect(Access access, std::stop_token stop) const override {
        return connectSqlite(target().path("path"), access, std::move(stop));
    }

    std::string render(const Relation& relation) const override {
        if (relation.identifier.empty())
            return quote(relation.schema);
        return (relation.schema == sqliteTemporary ? "temp." : "") + quote(storedName(relation));
    }

    std::string inWindow(const TimeColumn& column, const Window& window,
                         const TimeZone& zone) const override {
        return sqliteInWindow(operand(column.sql), window, zone);
    }

    std::string batchKey(const TimeColumn& column, const Timeline& timeline) const override {
        return sqliteBatchKey(operand(column.sql), timeline);
    }

    std::optional<std::string> asStored(std::string_view /*time*/, const Column& /*column*/) const override {
        return std::nullopt;
    }

    std::string checksum(std::span<const Column> columns) const override {
        constexpr std::size_t maxArguments = 100;
        std::vector<std::string> hashes;
        for (std::size_t i = 0; i < columns.size(); i += maxArguments)
            hashes.push_back(
                fmt::format("daybook_hash({})",
                            quotedNames(columns.subspan(i, std::min(maxArguments, columns.size() - i)))));
        return fmt::format("sum(daybook_hash({}))", join(hashes, ", "));
    }

    ZoneSwitch switchZone(const TimeZone& /*zone*/) const override { return {}; }

    Result<bool> readsWhole(Connection& connection, std::string_view select,
                            std::stop_token stop) const override {
        // A copy of the rows, which is the remedy for a scan, would lose its columns' collations.
        TRY_ASSIGN(const auto collated,
                   query(connection, "select 1 from sqlite_master where sql like '%collate%'", stop, 1));
        if (!collated.rows.empty())
            return false;
        TRY_ASSIGN(const auto plan, query(connection, fmt::format("explain query plan {}", select), stop));
        return std::ranges::none_of(plan.rows, [](const Row& step) {
            const std::string detail = step.back().value_or("");
            return detail.starts_with("SEARCH") && detail.find('>') != std::string::npos;
        });
    }

    Statements createSchema(const Relation& /*relation*/) const override { return {}; }

    std::string createView(const Relation& view, std::string_view select) const override {
        return fmt::format("create view {} as\n{}", render(view), select);
    }

    Statements createIndex(const Relation& table, const Index& index) const override {
        const std::string columns = join(index.columns, ", ");
        const std::string name = fmt::format("{}_{}{}", storedName(table), index.unique ? "key_" : "",
                                             digest(columns).substr(0, 8));
        const std::string place = table.schema == sqliteTemporary ? "temp" : "main";
        // A table that was renamed keeps its indexes' names, so one of this name may be another table's.
        return {fmt::format(
            "select daybook_execute('create {0}index {1}.' || format('\"%w_%s\"', {2}, lower(hex(randomblob(3))))"
            " || {3})\nwhere not exists (\n"
            "  select 1 from pragma_index_list({4}, '{1}') as i\n"
            "  where not i.partial and i.\"unique\" >= {5:d} and {6} =\n"
            "    (select lower(group_concat(name, ', ')) from pragma_index_info(i.name, '{1}')))\n"
            "  and not exists (select 1 from {1}.sqlite_master where tbl_name = {4} and instr(name, {7}))",
            index.unique ? "unique " : "", place, literal(name),
            literal(fmt::format(" on {} ({})", quote(storedName(table)), columns)),
            literal(storedName(table)), index.unique, literal(toLower(replaceAll(columns, "\"", ""))),
            literal(name.substr(storedName(table).size())))};
    }

    std::optional<Index> rangeIndex(const std::string& column) const override { return Index{{column}}; }

    /// A cast would turn the date 2024-10-06 into 2024; a column's affinity converts only what it can keep.
    Statements retypeColumn(const Relation& table, const Column& column) const override {
        Statements statements = StandardDialect::retypeColumn(table, column);
        statements[1] = fmt::format("update {} set {} = {}", render(table),
                                    quote(column.name + "__daybook_new"), quote(column.name));
        return statements;
    }

    Relation stageRelation(const Relation& /*table*/, const std::string& name) const override {
        return {.schema = std::string(sqliteTemporary), .identifier = name};
    }

    Transaction transaction(const Relation& /*table*/) const override {
        return {{"begin immediate"}, {"commit"}, {"rollback"}};
    }

    Statements merge(const Merge& merge) const override {
        return updateAndInsert(
            merge,
            fmt::format("update {} as DBT_INTERNAL_DEST set {}\nfrom {} as DBT_INTERNAL_SOURCE\nwhere {}",
                        render(merge.table), mergeAssignments(merge), render(merge.stage),
                        mergeCondition(merge)),
            fmt::format("left join {} as DBT_INTERNAL_DEST on {}\nwhere DBT_INTERNAL_DEST.{} is null",
                        render(merge.table), mergeCondition(merge),
                        merge.keys.empty() ? "" : merge.keys.front()));
    }

    /// Without the pragma, the rename fails while any view reads a table that is missing.
    Statements swapTable(const Relation& live, std::optional<RelationKind> liveKind, const Relation& built,
                         std::span<const Relation> rebuiltLater,
                         const TableOptions& /*options*/) const override {
        return replacing(live, liveKind, rebuiltLater,
                         {"pragma legacy_alter_table = on",
                          fmt::format("alter table {} rename to {}", render(built), render(live)),
                          "pragma legacy_alter_table = off"});
    }

    /// SQLite checks a view only when it is read.
    Statements replaceView(const Relation& live, std::optional<RelationKind> liveKind,
                           std::string_view select, std::span<const Relation> rebuiltLater) const override {
        return replacing(live, liveKind, rebuiltLater,
                         {createView(live, select), fmt::format("select * from {} limit 0", render(live))});
    }

    std::string seedType(SeedType type) const override {
        return type == SeedType::Number ? "real" : StandardDialect::seedType(type);
    }

private:
    static std::string schemaPrefix(const Relation& relation) {
        const bool bare = relation.schema.empty() || relation.schema == sqliteTemporary ||
                          equalsIgnoringCase(relation.schema, "main");
        return bare ? "" : relation.schema + ".";
    }

    static std::string storedName(const Relation& relation) {
        return schemaPrefix(relation) + relation.identifier;
    }

    std::string folded(const std::string& name, bool /*quoted*/) const override { return toLower(name); }
    TimeKind timeKindOf(std::string_view /*lowerBaseType*/) const override { return TimeKind::Unknown; }

    /// `main` lists every table, as a model's own name may hold a dot.
    std::string relationsQuery(const Relation& relation) const override {
        const std::string prefix = literal(toLower(schemaPrefix(relation)));
        return fmt::format("select lower(substr(name, length({0}) + 1)), upper(type) from sqlite_master\n"
                           "where type in ('table', 'view') and name not glob 'sqlite_*'\n"
                           "  and lower(substr(name, 1, length({0}))) = {0}\nunion all select null, null",
                           prefix);
    }

    std::string schemasQuery() const override {
        return "select distinct iif(instr(name, '.'), substr(name, 1, instr(name, '.') - 1), 'main')\n"
               "from sqlite_master where type in ('table', 'view') and name not glob 'sqlite_*' order by 1";
    }

    std::string columnsQuery(const Relation& relation) const override {
        return fmt::format("select name, type, type, null, null, null from pragma_table_xinfo({}, '{}')\n"
                           "where hidden <> 1 order by cid",
                           literal(storedName(relation)),
                           relation.schema == sqliteTemporary ? "temp" : "main");
    }

    /// Drops `live`, makes its successor, and fails if that broke a view which worked before.
    Statements replacing(const Relation& live, std::optional<RelationKind> liveKind,
                         std::span<const Relation> rebuiltLater, const Statements& make) const {
        const auto lowerName = [&](const Relation& relation) {
            return literal(toLower(storedName(relation)));
        };
        constexpr std::string_view error = R"(daybook_error(format('select * from main."%w"', name)))";
        Statements statements{
            fmt::format("create temporary table daybook_readers as\n"
                        "with recursive readers(name) as (\n  select {0}\n  union\n"
                        "  select lower(v.name) from sqlite_master as v join readers on instr(lower(v.sql), "
                        "readers.name)\n  where v.type = 'view')\n"
                        "select name from readers where name not in ({0}{1}{2}) and {3} is null",
                        lowerName(live), rebuiltLater.empty() ? "" : ", ",
                        joinMapped(rebuiltLater, ", ", lowerName), error),
            drop(live, liveKind.value_or(RelationKind::Table))};
        append(statements, make);
        statements.push_back(
            fmt::format("select daybook_fail(format('the view %s would no longer work: %s', name, "
                        "{0}))\nfrom temp.daybook_readers where {0} is not null",
                        error));
        statements.emplace_back("drop table temp.daybook_readers");
        return statements;
    }
};

} // namespace

std::shared_ptr<const Dialect> makeSqliteDialect(const Target& target) {
    return std::make_shared<SqliteDialect>(target);
}

} // namespace daybook
