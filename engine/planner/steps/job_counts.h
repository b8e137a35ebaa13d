#pragma once

#include "planner/context.h"
#include "planner/inputs.h"

namespace daybook {

/// What the inputs hold in the batches. An input that cannot be counted is left for the model's own query to
/// report.
std::optional<Tallies> tallyInputs(const Task& task, const Session& session,
                                   const std::vector<CountedInput>& inputs, const BatchSet& batches);

/// The rows that the node's table now holds in the batches, if they can be counted.
std::optional<std::int64_t> rowsInBatches(const Task& task, const Session& session, const BatchSet& batches);

} // namespace daybook
