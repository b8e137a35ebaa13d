#include "planner/steps/job_counts.h"

namespace daybook {

std::optional<Tallies> tallyInputs(const Task& task, const Session& session,
                                   const std::vector<CountedInput>& inputs, const BatchSet& batches) {
    const auto counts = countInputs(task.dialect(), *session.connection, inputs,
                                    task.config().batching->timeline, batches, session.stop);
    return counts && !inputs.empty() ? std::optional(combine(*counts)) : std::nullopt;
}

std::optional<std::int64_t> rowsInBatches(const Task& task, const Session& session, const BatchSet& batches) {
    const Batching& batching = *task.config().batching;
    const Relation& table = task.node().relation;
    const auto time = task.catalog().timeColumn(*session.connection, table, batching.eventTime, session.stop);
    if (!time)
        return std::nullopt;
    const auto counts =
        countInputs(task.dialect(), *session.connection, {{.counted = {task.dialect().render(table), *time}}},
                    batching.timeline, batches, session.stop);
    if (!counts)
        return std::nullopt;
    std::int64_t rows = 0;
    for (const auto& [batch, tally] : counts->front().batches)
        rows += batches.contains(batch) ? tally.rows : 0;
    return rows;
}

} // namespace daybook
