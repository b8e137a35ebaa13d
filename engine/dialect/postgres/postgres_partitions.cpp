#include "dialect/postgres/postgres_partitions.h"

#include "base/containers.h"
#include "base/text.h"
#include "dialect/postgres/postgres_text.h"
#include "dialect/standard/time_sql.h"

#include <fmt/format.h>

namespace daybook {

std::string createRangePartitioned(const Dialect& dialect, const Relation& table, const Relation& like,
                                   std::string_view field) {
    return fmt::format(
        "create table {} (like {} including defaults including constraints including indexes)\n"
        "partition by range ({})",
        dialect.render(table), dialect.render(like), field);
}

Statements exchangePartitions(const Dialect& dialect, const PartitionWrite& write) {
    const Relation parent = suffixed(dialect, write.family, "_new_" + write.token);
    const std::string partitions = joinMapped(write.batches.batches(), ";\n", [&](Batch batch) {
        const Window window = write.timeline.window(batch);
        const std::string suffix = fmt::format("_{}_{}", partitionId(write.timeline, batch), write.token);
        return fmt::format("create table {} partition of {} for values from ('{}') to ('{}')",
                           dialect.render(suffixed(dialect, write.family, suffix)), dialect.render(parent),
                           Bound(window.start, write.timeline.zone).instantText(),
                           Bound(window.end, write.timeline.zone).instantText());
    });
    const std::string exchange = fmt::format(
        "declare fresh regclass := {}; live regclass := {}; part record;\nbegin\n"
        "  for part in\n"
        "    with parts as (select inhparent, relnamespace, left(relname, -{}) as plain,\n"
        "      oid::regclass as name, pg_get_expr(relpartbound, oid) as bounds\n"
        "      from pg_inherits join pg_class on oid = inhrelid where inhparent in (fresh, live))\n"
        "    select n.*, o.name as replaced\n"
        "    from parts n left join parts o on o.inhparent = live and o.bounds = n.bounds where n.inhparent = fresh\n"
        "  loop\n"
        "    if part.replaced is not null then execute format('drop table %s', part.replaced); end if;\n"
        "    execute format('alter table %s detach partition %s', fresh, part.name);\n"
        "    execute format('alter table %s attach partition %s %s', live, part.name, part.bounds);\n"
        "    if to_regclass(format('%s.%I', part.relnamespace::regnamespace, part.plain)) is null then\n"
        "      execute format('alter table %s rename to %I', part.name, part.plain);\n    end if;\n"
        "  end loop;\n  execute format('drop table %s', fresh);\nend",
        regclassText(dialect, parent), regclassText(dialect, write.table), write.token.size() + 1);
    Statements statements{createRangePartitioned(dialect, parent, write.table, write.field), partitions};
    append(statements, dialect.replaceRows(parent, write.stage, write.columns, {}));
    statements.push_back(doBlock(exchange));
    return statements;
}

} // namespace daybook
