#include "base/text.h"
#include "dialect/standard/standard_dialect.h"
#include "dialect/standard/time_sql.h"

#include <fmt/format.h>

namespace daybook {
namespace {

std::string ofSource(const std::string& column) {
    return "DBT_INTERNAL_SOURCE." + column;
}

} // namespace

std::string mergeCondition(const Merge& merge) {
    std::string condition = joinMapped(merge.keys, " and ", [](const std::string& key) {
        return fmt::format("DBT_INTERNAL_SOURCE.{0} = DBT_INTERNAL_DEST.{0}", key);
    });
    for (const std::string& predicate : merge.predicates)
        condition += fmt::format(" and ({})", predicate);
    return condition;
}

std::string mergeAssignments(const Merge& merge, std::string_view prefix) {
    return joinMapped(merge.updateColumns, ", ", [&](const std::string& column) {
        return fmt::format("{}{} = {}", prefix, column, ofSource(column));
    });
}

Transaction StandardDialect::transaction(const Relation& /*table*/) const {
    return {{"begin"}, {"commit"}, {"rollback"}};
}

std::string StandardDialect::insertStage(const Relation& table, const Relation& stage,
                                         std::span<const std::string> columns) const {
    if (columns.empty())
        return fmt::format("insert into {}\nselect * from {}", render(table), render(stage));
    return fmt::format("insert into {0} ({1})\nselect {1} from {2}", render(table), join(columns, ", "),
                       render(stage));
}

Statements StandardDialect::replaceRows(const Relation& table, const Relation& stage,
                                        std::span<const std::string> columns,
                                        const std::function<std::string(std::string_view)>& where) const {
    if (!where)
        return {insertStage(table, stage, columns)};
    return {fmt::format("delete from {}\nwhere {}", render(table), where("")),
            insertStage(table, stage, columns)};
}

Statements StandardDialect::writePartitions(const PartitionWrite& write) const {
    return replaceRows(write.table, write.stage, write.columns, [&](std::string_view prefix) {
        const std::string any = joinMapped(write.batches.ranges(), " or ", [&](const BatchRange& range) {
            return inWindow({std::string(prefix) + write.field}, write.timeline.window(range),
                            write.timeline.zone);
        });
        return any.empty() ? "1 = 0" : any;
    });
}

std::string StandardDialect::deleteFromAliased(const Relation& table) const {
    return fmt::format("delete from {} as DBT_INTERNAL_DEST", render(table));
}

std::string StandardDialect::keysAmong(const Merge& merge, std::string_view source,
                                       std::string_view condition) const {
    // Unqualified, a key that the stage lacks would mean the table's own, and match every row.
    const std::string stagedKeys = joinMapped(
        merge.keys, ", ", [](const std::string& key) { return isPlainName(key) ? ofSource(key) : key; });
    return fmt::format("({}) in (select {} from {} as DBT_INTERNAL_SOURCE{}{})", join(merge.keys, ", "),
                       stagedKeys, source, condition.empty() ? "" : " where ", condition);
}

std::string StandardDialect::deleteKeys(const Merge& merge) const {
    std::string inner;
    std::string outer;
    for (const std::string& predicate : merge.predicates) {
        if (toUpper(predicate).find("DBT_INTERNAL_SOURCE") == std::string::npos)
            outer += fmt::format("\n  and ({})", predicate);
        else
            inner += fmt::format("{}({})", inner.empty() ? "" : " and ", predicate);
    }
    return fmt::format("{}\nwhere {}{}", deleteFromAliased(merge.table),
                       keysAmong(merge, render(merge.stage), inner), outer);
}

Statements StandardDialect::merge(const Merge& merge) const {
    if (merge.keys.empty())
        return {insertStage(merge.table, merge.stage, merge.columns)};
    const std::string update =
        merge.updateColumns.empty() ? "" : "when matched then update set " + mergeAssignments(merge) + "\n";
    return {fmt::format("merge into {} as DBT_INTERNAL_DEST\nusing {} as DBT_INTERNAL_SOURCE\non {}\n"
                        "{}when not matched then insert ({}) values ({})",
                        render(merge.table), render(merge.stage), mergeCondition(merge), update,
                        join(merge.columns, ", "), joinMapped(merge.columns, ", ", ofSource))};
}

Statements StandardDialect::updateAndInsert(const Merge& merge, std::string update,
                                            std::string_view unmatched) const {
    if (merge.keys.empty())
        return {insertStage(merge.table, merge.stage, merge.columns)};
    std::string insert = fmt::format(
        "insert into {} ({})\nselect {} from {} as DBT_INTERNAL_SOURCE\n{}", render(merge.table),
        join(merge.columns, ", "), joinMapped(merge.columns, ", ", ofSource), render(merge.stage), unmatched);
    if (merge.updateColumns.empty())
        return {std::move(insert)};
    // An updated row may no longer meet the predicates, and would then be inserted as well.
    if (!merge.predicates.empty())
        return {std::move(insert), std::move(update)};
    return {std::move(update), std::move(insert)};
}

std::string StandardDialect::seedCellSql(const SeedCell& cell) const {
    const bool bare =
        cell.type == SeedType::Integer || cell.type == SeedType::Number || cell.type == SeedType::Boolean;
    return bare ? *cell.value : literal(*cell.value);
}

void StandardDialect::addSeedRow(std::string& rows, std::span<const SeedCell> cells) const {
    rows += rows.empty() ? "(" : ", (";
    for (const SeedCell& cell : cells)
        rows.append(&cell == cells.data() ? "" : ", ").append(cell.value ? seedCellSql(cell) : "null");
    rows += ')';
}

std::string StandardDialect::insertSeedRows(const Relation& table, std::string_view rows) const {
    return fmt::format("insert into {} values {}", render(table), rows);
}

} // namespace daybook
