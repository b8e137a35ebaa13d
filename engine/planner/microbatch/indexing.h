#pragma once

#include "planner/microbatch/batch_step.h"

namespace daybook {

/// Keeps the cost of a step from growing with the table's length, on a warehouse with `Dialect::indexBlocks`.
///
/// An index slows every insert, and is no help to a step that replaces much of the table. So a step that
/// indexes goes wherever the rows that no index yet covers far outnumber those of the job's largest step.
Result<> addIndexSteps(const BatchWork& work, const Session& session, Job& job);

} // namespace daybook
