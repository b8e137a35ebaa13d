#pragma once

#include "planner/steps/batch_checks.h"
#include "planner/steps/parts.h"

/// What the steps of an insert_overwrite model are made of.
namespace daybook {

/// How partitions are replaced.
enum class OverwriteMethod {
    Rows,         ///< Deleted and inserted.
    NativeTables, ///< PostgreSQL's partitions are exchanged.
    CopyJobs,     ///< BigQuery's are copied.
    Ingested,     ///< BigQuery's are chosen by _PARTITIONTIME.
};

/// What all the steps of one insert_overwrite job share.
struct Overwrite {
    Task task;
    OverwriteMethod method = OverwriteMethod::Rows;
    std::string header;
    std::optional<Shape> shape; ///< Where it could be foreseen.
    std::vector<CountedInput> inputs;
    /// What is new depends on the table, so the rows are worked out under its lock.
    bool readsTable = false;
};

/// One evaluation of the model.
struct OverwriteRound {
    CompileRequest request;
    /// The partitions that were listed or chosen. Without them, they are those that the rows fall in.
    std::optional<BatchSet> batches;
    bool emptiesListed = false; ///< A partition with no new rows is replaced too.
    BatchSet held;              ///< Left alone, whatever rows the model gives for them.
    bool opens = true;          ///< It has the pre-hooks.
    bool closes = true;         ///< It has the post-hooks.
};

/// The SQL with `_dbt_max_partition` as the query that it stands for.
std::string withMaxPartitionInlined(const Task& task, std::string_view sql);

/// Stages the select. BigQuery is given `_dbt_max_partition` as a variable, by which it can prune.
void addStaging(const Task& task, StepBuilder& builder, const std::string& header, const Relation& stage,
                const std::string& select);

/// Adds the pre-hooks and the part that renders the model.
void addOverwriteOpening(Parts& parts, const Overwrite& work, const OverwriteRound& round);

/// Follows on_schema_change. An ingestion-time table has no column for its field.
Result<Shape> settleOverwriteShape(const Overwrite& work, StepBuilder& builder, const Live* live,
                                   const Relation& stage);

/// Adds one copy job for each partition, by its id.
void addPartitionCopies(const Task& task, StepBuilder& builder, const Relation& stage,
                        const std::vector<std::string>& ids);
/// A copy job gives a partition the stage's columns, so those must be the table's.
bool suitsCopyJobs(const Shape& shape);

/// The values that a query gives, row after row. It is logged with the job.
Result<std::vector<std::optional<std::string>>> askValues(const Session& session, const std::string& sql);

/// The values of the `partitions` config as the warehouse evaluates them, as text.
Result<std::vector<std::string>> listedValues(const Task& task, const Session& session,
                                              const std::vector<std::string>& items);

/// The step that replaces time partitions of the table.
Result<Step> overwriteStep(const std::shared_ptr<const Overwrite>& work, const OverwriteRound& round);

/// The step that makes a time-partitioned table beside the node's, and swaps it in.
Result<Step> overwriteBuildStep(const Overwrite& work, const OverwriteRound& round, const Session& session);

/// The step for a model that has no calendar: it replaces ranges of integers, or else the whole table.
Result<Step> overwriteRangesStep(const Overwrite& work, const OverwriteRound& round,
                                 const std::vector<std::string>& listed);

} // namespace daybook
