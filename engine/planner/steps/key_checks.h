#pragma once

#include "planner/steps/batch_checks.h"

namespace daybook {

/// The SQL by which a step that replaces batches is checked against its model's unique_key.
///
/// Whole-number keys mostly grow with time. Where the ranges of such a key in the batches lie apart, no key
/// can be in two of them, and the rows need not be compared.
class KeyChecks {
public:
    KeyChecks(const Task& task, const Shape& shape, Dated table, Dated stage);

    /// Takes the place of `BatchChecks::addStagedRows`, and also finds keys that are staged for two batches.
    void addStagedRows(StepBuilder& builder) const;
    /// Counts the staged keys that the table holds in other batches, and lets the run delete them. With
    /// `countsTable` it also takes the place of `BatchChecks::addTableRows`, as one scan may answer both.
    void addMovedKeys(StepBuilder& builder, bool countsTable) const;
    /// Counts the table's keys in the step's batches that are not staged.
    void addLostKeys(StepBuilder& builder) const;

private:
    std::string repeatedKeys() const;

    const Dialect& m_dialect;
    BatchChecks m_checks;
    const std::vector<std::string>& m_keys;
    const Shape& m_shape;
    Dated m_table;
    Dated m_stage;
    Relation m_ranges; ///< A stage of each batch's count, and its least and greatest `m_rangedKey`.
    std::optional<std::string> m_rangedKey;
    bool m_keysHoldTime;
};

/// The part of the model's unique_key whose ranges are compared, if there is one.
std::optional<std::string> rangedKey(const Task& task, const Shape& shape);

} // namespace daybook
