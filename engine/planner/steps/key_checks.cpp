#include "planner/steps/key_checks.h"

#include "base/text.h"
#include "planner/steps/parts.h"

#include <fmt/format.h>

#include <algorithm>

namespace daybook {
namespace {

bool isWholeNumber(const Column* column) {
    return column && std::ranges::any_of(std::array{"bigint", "integer", "int"}, [&](const char* type) {
               return equalsIgnoringCase(column->baseType, type);
           });
}

/// A key that includes the time can only ever be in one batch.
bool keysHoldTime(const Task& task, const Shape& shape) {
    const Column* time = findColumn(shape.staged, task.config().batching->eventTime);
    return time && std::ranges::any_of(task.config().uniqueKey, [&](const std::string& key) {
               return findColumn(shape.staged, key) == time;
           });
}

} // namespace

std::optional<std::string> rangedKey(const Task& task, const Shape& shape) {
    if (!task.dialect().capabilities().rereadsStages || keysHoldTime(task, shape))
        return std::nullopt;
    for (const std::string& key : task.config().uniqueKey)
        if (isWholeNumber(findColumn(shape.staged, key)) &&
            (shape.table.empty() || isWholeNumber(findColumn(shape.table, key))))
            return key;
    return std::nullopt;
}

KeyChecks::KeyChecks(const Task& task, const Shape& shape, Dated table, Dated stage)
    : m_dialect(task.dialect()), m_checks(task), m_keys(task.config().uniqueKey), m_shape(shape),
      m_table(std::move(table)), m_stage(std::move(stage)), m_ranges(stageFor(task, "ranges")),
      m_rangedKey(rangedKey(task, shape)), m_keysHoldTime(keysHoldTime(task, shape)) {}

std::string KeyChecks::repeatedKeys() const {
    const std::string stage = m_dialect.render(m_stage.relation);
    if (m_keys.size() > 1)
        return fmt::format(
            "select count(*) from (select 1 as one from {} group by {} having count(*) > 1) repeated", stage,
            join(m_keys, ", "));
    const std::string& key = m_keys.front();
    const Column* column = findColumn(m_shape.staged, key);
    return fmt::format("select count({}) - count(distinct {}) from {}", key,
                       column ? m_dialect.fingerprint(key, *column) : key, stage);
}

void KeyChecks::addStagedRows(StepBuilder& builder) const {
    std::string repeated = repeatedKeys();
    if (m_rangedKey) {
        const std::string ranges = m_dialect.render(m_ranges);
        const std::string summary =
            m_checks.countByBatch(m_stage, {},
                                  {fmt::format("min({}) as least_key", *m_rangedKey),
                                   fmt::format("max({}) as greatest_key", *m_rangedKey)});
        builder.add(Purpose::Check, m_dialect.createStage(m_ranges, summary, {}));
        builder.add(Purpose::Cleanup, m_dialect.dropStage(m_ranges));
        m_checks.addStagedRows(builder, m_stage, "select daybook_batch, daybook_rows from " + ranges);
        repeated =
            fmt::format("select case when exists (select 1 from (\n"
                        "  select least_key, lag(greatest_key) over (order by least_key) as earlier from {}\n"
                        ") neighbours where earlier >= least_key)\nthen ({}) else 0 end",
                        ranges, repeated);
    } else {
        m_checks.addStagedRows(builder, m_stage);
    }
    if (builder.step.batches.size() > 1 && !m_keysHoldTime)
        builder.add(Purpose::Check, repeated, Reading::RepeatedKeys);
}

void KeyChecks::addMovedKeys(StepBuilder& builder, bool countsTable) const {
    if (countsTable && !m_rangedKey)
        m_checks.addTableRows(builder, m_table);
    if (m_keysHoldTime)
        return;
    const Merge keyed{.keys = m_keys, .stageColumns = m_shape.staged, .tableColumns = m_shape.table};
    const std::string table = m_dialect.render(m_table.relation);
    const std::string inStep = m_checks.inBatches(m_table.time, builder.step.batches);
    const std::string moved = fmt::format("({}) is not true\n  and {}", inStep,
                                          m_dialect.keysAmong(keyed, m_dialect.render(m_stage.relation), {}));
    if (countsTable && m_rangedKey) {
        const std::string suspect = fmt::format(
            "{0} between (select min(least_key) from {1}) and (select max(greatest_key) from {1})",
            *m_rangedKey, m_dialect.render(m_ranges));
        builder.add(Purpose::Check, m_checks.countByBatch(m_table, inStep + "\n  or " + suspect),
                    Reading::TableRowsAndSuspects);
        builder.addFollowUp(Reading::MovedKeys, m_checks.countByBatch(m_table, moved));
    } else {
        builder.add(Purpose::Check, m_checks.countByBatch(m_table, moved), Reading::MovedKeys);
    }
    if (const BatchSet& later = builder.step.guard->later; !later.empty()) {
        const std::string laterRows = fmt::format("(select {} from {} where {})", join(m_keys, ", "), table,
                                                  m_checks.inBatches(m_table.time, later));
        builder.addFollowUp(Reading::KeysYielded,
                            fmt::format("{}\nwhere {}", m_dialect.deleteFrom(m_stage.relation),
                                        m_dialect.keysAmong(keyed, laterRows, {})));
    }
    builder.addFollowUp(Reading::KeysRemoved,
                        fmt::format("{}\nwhere {}", m_dialect.deleteFrom(m_table.relation), moved));
}

void KeyChecks::addLostKeys(StepBuilder& builder) const {
    builder.add(Purpose::Check,
                fmt::format("select count(*) from (\n  select 1 as one from (\n"
                            "    select {0}, 0 as daybook_staged from {1} where {2}\n"
                            "    union all select {0}, 1 from {3}\n"
                            "  ) old_and_new group by {0} having max(daybook_staged) = 0\n) lost",
                            join(m_keys, ", "), m_dialect.render(m_table.relation),
                            m_checks.inBatches(m_table.time, builder.step.batches),
                            m_dialect.render(m_stage.relation)),
                Reading::LostKeys);
}

} // namespace daybook
