#include "dialect/postgres/postgres_indexes.h"

#include "base/text.h"
#include "dialect/postgres/postgres_text.h"

#include <fmt/format.h>

namespace daybook {
namespace {

constexpr std::string_view createIndexIfAbsent = R"(begin
  if not exists (select from pg_index i join pg_class c on c.oid = indexrelid join pg_am a on a.oid = relam
    where indrelid = {name}::regclass and indisvalid and indpred is null and amname = {methodName}{isUnique}
      and (select lower(translate(string_agg(pg_get_indexdef(indexrelid, n, true), ',' order by n), '" ', ''))
        from generate_series(1, indnkeyatts) n) = lower(translate({columnNames}, '" ', '')))
  then create {unique}index on {table} using {method} ({columns});
  end if;
end)";

// The columns of the table `target`, among those named, that no index serves.
constexpr std::string_view unindexedColumns = R"(pg_attribute
  where attrelid = target and attname in ({columns}) and not exists (
    select from pg_index join pg_class c on c.oid = indexrelid join pg_am a on a.oid = relam
    where indrelid = target and indisvalid and indpred is null
      and (amname = 'btree' and indkey[0] = attnum or amname = 'brin' and attnum = any(indkey))))";

// A table that was never analysed is taken to have 80 rows a block.
constexpr std::string_view rowsAndIndexes =
    R"(select (pg_relation_size(target) / current_setting('block_size')::int
  * case when reltuples > 0 and relpages > 0 then reltuples / relpages else 80 end)::bigint,
  not exists (select from {unindexed})
from to_regclass({name}) target join pg_class on oid = target)";

// The planner uses such an index only once it has statistics, and reads every block that was added since the
// index was last summarised.
constexpr std::string_view indexAndSummarise = R"(declare
  target regclass := to_regclass({name});
  unindexed text;
begin
  select string_agg(quote_ident(attname), ', ' order by attnum) into unindexed from {unindexed};
  if unindexed is not null then
    execute format('create index on %s using brin (%s) with (pages_per_range = 32)', target, unindexed);
    execute format('analyze %s (%s)', target, unindexed);
  end if;
  perform brin_summarize_new_values(indexrelid)
  from pg_index join pg_class c on c.oid = indexrelid join pg_am a on a.oid = relam
  where indrelid = target and indisvalid and amname = 'brin' and relkind = 'i';
exception when insufficient_privilege or undefined_object then null;
end)";

std::string aboutColumns(std::string_view pattern, const Dialect& dialect, const Relation& table,
                         std::span<const std::string> columns) {
    const std::string names =
        joinMapped(columns, ", ", [&](const std::string& column) { return dialect.literal(column); });
    return fmt::format(fmt::runtime(pattern), fmt::arg("name", regclassText(dialect, table)),
                       fmt::arg("unindexed", fmt::format(unindexedColumns, fmt::arg("columns", names))));
}

} // namespace

std::string createPostgresIndex(const Dialect& dialect, const Relation& table, const Index& index) {
    const std::string columns = join(index.columns, ", ");
    const std::string method = index.type.empty() ? "btree" : toLower(index.type);
    return doBlock(fmt::format(createIndexIfAbsent, fmt::arg("name", regclassText(dialect, table)),
                               fmt::arg("table", dialect.render(table)), fmt::arg("method", method),
                               fmt::arg("methodName", dialect.literal(method)), fmt::arg("columns", columns),
                               fmt::arg("columnNames", dialect.literal(columns)),
                               fmt::arg("unique", index.unique ? "unique " : ""),
                               fmt::arg("isUnique", index.unique ? " and indisunique" : "")));
}

std::string indexPostgresBlocks(const Dialect& dialect, const Relation& table,
                                std::span<const std::string> columns) {
    return doBlock(aboutColumns(indexAndSummarise, dialect, table, columns));
}

Result<IndexNeed> postgresIndexNeed(const Dialect& dialect, Connection& connection, const Relation& table,
                                    std::span<const std::string> columns, std::stop_token stop) {
    TRY_ASSIGN(const auto found,
               query(connection, aboutColumns(rowsAndIndexes, dialect, table, columns), std::move(stop)));
    if (found.rows.empty())
        return {};
    return IndexNeed{parseInteger(found.rows[0][0].value_or("")).value_or(0), found.rows[0][1] == "1"};
}

} // namespace daybook
