#include "dialect/postgres/postgres_dialect.h"

#include "base/containers.h"
#include "base/text.h"
#include "dialect/postgres/postgres_indexes.h"
#include "dialect/postgres/postgres_partitions.h"
#include "dialect/postgres/postgres_session.h"
#include "dialect/postgres/postgres_swap.h"
#include "dialect/postgres/postgres_text.h"
#include "dialect/postgres/postgres_time.h"
#include "dialect/standard/standard_dialect.h"

#include <fmt/format.h>

#include <algorithm>

namespace daybook {
namespace {

class PostgresDialect final : public StandardDialect {
public:
    using StandardDialect::StandardDialect;

    Capabilities capabilities() const override {
        return {.rereadsStages = true, .microbatchNeedsKey = true, .partitions = PartitionSwap::NativeTables};
    }
    std::size_t maxIdentifierBytes() const override { return 63; }

    Result<std::unique_ptr<Connection>> connect(Access access, std::stop_token stop) const override {
        Statements setup;
        if (const std::string role = target().value({"role"}); !role.empty())
            setup.push_back("set role " + role);
        if (const std::string path = target().value({"search_path"}); !path.empty())
            setup.push_back(fmt::format("select set_config('search_path', {}, false)", literal(path)));
        return connectPostgres(target(), access, std::move(setup), std::move(stop));
    }

    /// An escape string means the same whatever standard_conforming_strings is.
    std::string literal(std::string_view text) const override {
        if (text.find('\\') == std::string_view::npos)
            return StandardDialect::literal(text);
        return "E" + StandardDialect::literal(replaceAll(text, "\\", "\\\\"));
    }

    std::string inWindow(const TimeColumn& column, const Window& window,
                         const TimeZone& zone) const override {
        return postgresInWindow(column, window, zone);
    }

    std::string batchKey(const TimeColumn& column, const Timeline& timeline) const override {
        return postgresBatchKey(column, timeline);
    }

    /// The planner expects as many keys as there are times, and so would not count in parallel. Of a UNION it
    /// has no statistics, and expects few.
    std::string countByKey(const GroupedCount& count) const override {
        if (!count.measures.empty())
            return StandardDialect::countByKey(count);
        return fmt::format(
            "select daybook_batch, count(*) as daybook_rows\nfrom (select {0} as daybook_batch from {1}{2}{3}\n"
            "  union all select {0} from {1} where false) dated\ngroup by 1",
            count.key, count.from, count.where.empty() ? "" : "\n  where ", count.where);
    }

    /// Text is slow to sort by its collation.
    std::string fingerprint(const std::string& sql, const Column& column) const override {
        const bool text = column.baseType == "text" || column.baseType == "character varying";
        return text ? fmt::format("hashtextextended({}, 0)", sql) : sql;
    }

    std::string checksum(std::span<const Column> columns) const override {
        return fmt::format("sum(hashtextextended(row({})::text, 0))", quotedNames(columns));
    }

    /// With scans discouraged, the plan shows whether there is an index and not whether the table is small.
    Result<bool> readsWhole(Connection& connection, std::string_view select,
                            std::stop_token stop) const override {
        TRY_ASSIGN(const auto plan,
                   query(connection, fmt::format("set enable_seqscan = off; explain {}", select), stop));
        TRY(query(connection, "reset enable_seqscan", stop));
        return std::ranges::none_of(plan.rows, [](const Row& step) {
            const std::string line = step[0].value_or("");
            return trim(line).starts_with("Index Cond") && line.find('>') != std::string::npos;
        });
    }

    Statements createSchema(const Relation& relation) const override {
        return {doBlock(fmt::format("begin\n  create schema if not exists {};\n"
                                    "exception when unique_violation or duplicate_schema then null;\nend",
                                    render({.schema = relation.schema, .quoting = relation.quoting})))};
    }

    Statements createIndex(const Relation& table, const Index& index) const override {
        return {createPostgresIndex(*this, table, index)};
    }

    Statements indexBlocks(const Relation& table, std::span<const std::string> columns) const override {
        return {indexPostgresBlocks(*this, table, columns)};
    }

    Result<IndexNeed> indexNeed(Connection& connection, const Relation& table,
                                std::span<const std::string> columns, std::stop_token stop) const override {
        return postgresIndexNeed(*this, connection, table, columns, std::move(stop));
    }

    std::string drop(const Relation& relation, RelationKind kind) const override {
        return kind == RelationKind::External ? "drop foreign table if exists " + render(relation)
                                              : StandardDialect::drop(relation, kind);
    }

    /// An explicit cast to a shorter string would cut values silently; an assignment refuses them.
    Statements retypeColumn(const Relation& table, const Column& column) const override {
        return {fmt::format("alter table {0} alter column {1} type {2} using {1}::{3}", render(table),
                            quote(column.name), column.type, column.length ? "text" : column.type)};
    }

    /// Judged when it runs, as a new table may have been given default privileges.
    Result<Statements> applyGrants(Connection& /*connection*/, const Relation& relation,
                                   RelationKind /*kind*/, const Grants& grants,
                                   std::stop_token /*stop*/) const override {
        Statements statements;
        for (const auto& [privilege, grantees] : grants) {
            const std::string kept = joinMapped(grantees, ", ", [&](const std::string& grantee) {
                return equalsIgnoringCase(grantee, "public") ? "0" : literal(grantee) + "::regrole::oid";
            });
            statements.push_back(doBlock(fmt::format(
                "declare holder text;\nbegin\n"
                "  for holder in select case grantee when 0 then 'public' else grantee::regrole::text end\n"
                "    from pg_class, aclexplode(relacl)\n"
                "    where oid = {0}::regclass and privilege_type = upper({1}) and grantee not in (relowner{2})\n"
                "  loop execute format('revoke %s on %s from %s', {1}, {0}, holder); end loop;\nend",
                regclassText(*this, relation), literal(privilege), kept.empty() ? "" : ", " + kept)));
            if (!grantees.empty())
                statements.push_back(
                    fmt::format("grant {} on {} to {}", privilege, render(relation), join(grantees, ", ")));
        }
        return statements;
    }

    Relation stageRelation(const Relation& /*table*/, const std::string& name) const override {
        return {.schema = "pg_temp", .identifier = name, .quoting = {.schema = false}};
    }

    /// The advisory lock orders Daybook's writers, even of a table that is yet to be made. The table's lock
    /// keeps out other tools' writers too, and lets readers through.
    Transaction transaction(const Relation& table) const override {
        return {{"begin isolation level read committed",
                 doBlock(fmt::format(
                     "begin\n  perform pg_advisory_xact_lock(hashtextextended({}, 0));\n"
                     "  if (select relkind in ('r', 'p') from pg_class where oid = to_regclass({})) then\n"
                     "    lock table {} in share row exclusive mode;\n  end if;\nend",
                     literal(lockName(table)), regclassText(*this, table), render(table)))},
                {"commit"},
                {"rollback"}};
    }

    Statements createPartitionedTable(const Relation& table, const Relation& stage,
                                      std::span<const Column> /*columns*/,
                                      const TableOptions& options) const override {
        return {createRangePartitioned(*this, table, stage, options.partitioning->field)};
    }

    Statements writePartitions(const PartitionWrite& write) const override {
        return exchangePartitions(*this, write);
    }

    Statements swapTable(const Relation& live, std::optional<RelationKind> /*liveKind*/,
                         const Relation& built, std::span<const Relation> rebuiltLater,
                         const TableOptions& /*options*/) const override {
        return {postgresSwap(*this, live, built, rebuiltLater)};
    }

    Statements replaceView(const Relation& live, std::optional<RelationKind> liveKind,
                           std::string_view select, std::span<const Relation> rebuiltLater) const override {
        if (!liveKind)
            return StandardDialect::replaceView(live, liveKind, select, rebuiltLater);
        const Relation built =
            suffixed(*this, live, "__daybook_view_" + digest(live.identifier).substr(0, 6));
        Statements statements{createView(built, select)};
        append(statements, swapTable(live, liveKind, built, rebuiltLater, {}));
        return statements;
    }

    /// An array of the table's own row type is read much as COPY reads a file, and twice as fast as VALUES.
    void addSeedRow(std::string& rows, std::span<const SeedCell> cells) const override {
        rows += rows.empty() ? "\"(" : ", \"(";
        for (const SeedCell& cell : cells) {
            rows += &cell == cells.data() ? "" : ",";
            if (cell.value && cell.type == SeedType::Text)
                addQuotedField(rows, *cell.value);
            else if (cell.value)
                rows += *cell.value;
        }
        rows += ")\"";
    }

    std::string insertSeedRows(const Relation& table, std::string_view rows) const override {
        return fmt::format("insert into {0}\nselect * from unnest({1}::{0}[])", render(table),
                           dollarQuoted(fmt::format("{{{}}}", rows)));
    }

private:
    /// Escaped once for the row, and once more for the array round it.
    static void addQuotedField(std::string& rows, std::string_view text) {
        rows += R"(\")";
        for (const char c : text)
            rows.append(c == '"' || c == '\\' ? R"(\\\)" : "").push_back(c);
        rows += R"(\")";
    }

    std::string tableHeading(std::string_view name, const TableOptions& options) const override {
        return fmt::format("{}table {}", options.unlogged ? "unlogged " : "", name);
    }

    std::string relationsQuery(const Relation& relation) const override {
        return fmt::format(
            "select relname, case relkind when 'v' then 'VIEW' when 'm' then 'MATERIALIZED VIEW'\n"
            "  when 'p' then 'PARTITIONED TABLE' when 'f' then 'EXTERNAL' end\n"
            "from pg_namespace n left join pg_class\n"
            "  on relnamespace = n.oid and relkind in ('r', 'p', 'v', 'm', 'f') and not relispartition\n"
            "where nspname = {}",
            schemaLiteral(relation));
    }

    std::string zoneQuery() const override { return "show time zone"; }

    std::string schemasQuery() const override {
        return "select nspname from pg_namespace\n"
               "where nspname !~ '^pg_' and nspname <> 'information_schema' order by 1";
    }

    std::string columnsQuery(const Relation& relation) const override {
        return fmt::format(
            "select attname, format_type(atttypid, atttypmod), format_type(base, null),\n"
            "  information_schema._pg_char_max_length(base, atttypmod),\n"
            "  information_schema._pg_numeric_precision(base, atttypmod),\n"
            "  information_schema._pg_numeric_scale(base, atttypmod)\n"
            "from pg_attribute join pg_type t on t.oid = atttypid,\n"
            "  coalesce(nullif(typbasetype, 0), atttypid) base\n"
            "where attrelid = to_regclass({}) and attnum > 0 and not attisdropped order by attnum",
            regclassText(*this, relation));
    }
};

} // namespace

std::shared_ptr<const Dialect> makePostgresDialect(const Target& target) {
    return std::make_shared<PostgresDialect>(target);
}

} // namespace daybook
