#pragma once

#include "planner/inputs.h"
#include "planner/key_rule.h"
#include "planner/model_sql.h"
#include "planner/steps/schema_change.h"

namespace daybook {

/// What all the steps of one microbatch job share.
struct BatchWork {
    Task task;
    Relation table;       ///< The node's own, or the one that a rebuild makes beside it.
    bool creates = false; ///< The table may not exist yet.
    bool rebuilds = false;
    bool founds = false; ///< Its first step may be a `foundingStep`.
    /// The columns of the inputs and the table as they were when the job was planned. Other jobs make the
    /// run's own catalog forget them.
    std::shared_ptr<Catalog> known;
    ModelSql model;
    KeyRule keys = KeyRule::None;
    bool merges = false;     ///< Adjacent batches share a query.
    bool sequential = false; ///< One step at a time, oldest first.
    std::string header;
    std::optional<Shape> shape; ///< Where it could be foreseen.
    std::vector<CountedInput> inputs;
    std::vector<NodeIndex> unindexed; ///< Inputs to copy once a step rather than scan once a batch.
    std::optional<Batch> initial;     ///< The batch for which is_incremental() is false, where that matters.
    std::optional<Batch> opening;     ///< The batch that runs first, if the others must wait for it.
    std::optional<Batch> closing;     ///< The batch that runs last, with the post-hooks.

    std::optional<BatchSet> landed; ///< Set when batches are done again, after the others.

    CompileRequest request(BatchRange range) const;
};

/// The step that replaces these batches in one transaction.
Result<Step> batchStep(const std::shared_ptr<const BatchWork>& work, const BatchSet& batches);

/// The step that makes the table straight from these batches' rows, which so are written only once. They are
/// checked there, before the commit. If another writer has made the table meanwhile it fails, and is narrowed
/// to steps that replace. It needs transactional DDL, a foreseen shape and several batches, and runs no hook.
Result<Step> foundingStep(const std::shared_ptr<const BatchWork>& work, const BatchSet& batches);

} // namespace daybook
