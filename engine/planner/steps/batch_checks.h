#pragma once

#include "planner/inputs.h"
#include "planner/steps/schema_change.h"

/// The SQL by which a step that replaces batches is checked before it writes.
namespace daybook {

/// Stands for no bound, as a warehouse may refuse to scan a partitioned table without a filter.
inline constexpr Window allTime{std::chrono::sys_days(std::chrono::year(1900) / 1 / 1),
                                std::chrono::sys_days(std::chrono::year(9000) / 1 / 1)};

/// A table or stage, with what dates its rows.
struct Dated {
    Relation relation;
    TimeColumn time;
};

class BatchChecks {
public:
    explicit BatchChecks(const Task& task)
        : m_dialect(task.dialect()), m_timeline(task.config().batching->timeline) {}

    std::string inBatches(const TimeColumn& time, const BatchSet& batches) const;
    std::string outsideBatches(const TimeColumn& time, const BatchSet& batches) const;
    /// For the readings that are by batch. An empty `where` counts all.
    std::string countByBatch(const Dated& table, const std::string& where = {},
                             std::vector<std::string> measures = {}) const;

    /// Counts the staged rows, and so finds those that have no time or lie outside the step's batches.
    /// `counts` is a query that has the answer already.
    void addStagedRows(StepBuilder& builder, const Dated& stage,
                       const std::optional<std::string>& counts = {}) const;
    /// Refuses staged times that the table, which keeps fewer digits of a second, would round into the next
    /// batch.
    void addRounding(StepBuilder& builder, const Dated& stage, const Shape& shape) const;
    /// Counts what the table holds in the step's batches.
    void addTableRows(StepBuilder& builder, const Dated& table) const;
    /// Lets the run ask which batch, up to the range's last, holds each input's earliest row.
    void addEarliestInputs(StepBuilder& builder, const std::vector<CountedInput>& inputs,
                           BatchRange range) const;

private:
    const Dialect& m_dialect;
    Timeline m_timeline;
};

} // namespace daybook
