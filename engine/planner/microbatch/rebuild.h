#pragma once

#include "planner/microbatch/batch_step.h"

/// A microbatch model's full refresh, which is built beside its table and swapped in when it is whole.
namespace daybook {

/// Holds the job at once if the table has rows in batches that the rebuild leaves out.
Result<> holdIfShrinking(const Task& task, const Session& session, Job& job);

/// Gives each batch a checksum of all that it reads.
Result<std::map<Batch, std::string>> contentDigests(const BatchWork& work, const Session& session);

/// The batches that a resumed rebuild need not do again: they are still there, and their inputs are
/// unchanged.
Result<BatchSet> keptBatches(const BatchWork& work, const Session& session,
                             const std::map<Batch, std::string>& digests);

/// Deletes from the rebuild's table all but the batches that are kept.
Statements clearUnkept(const BatchWork& work, const BatchSet& kept);

/// Swaps the work's table in, unless that would delete what needs consent.
Result<Part> guardedSwap(const BatchWork& work, const Session& session);

Result<Step> swapStep(const BatchWork& work, const Session& session);

} // namespace daybook
