#pragma once

#include "planner/context.h"
#include "workspace/runs.h"

/// Which batches each of a run's tasks takes.
namespace daybook {

/// As dbt chooses them: the range given, else all since `begin` for a new table, else the lookback.
Result<> chooseScheduledBatches(const RunRequest& request, Connection& connection, std::vector<Task>& tasks,
                                std::stop_token stop);

/// Those asked for, and downstream those that overlap them. Tasks that are left with nothing to do are
/// removed.
Result<> chooseBackfillBatches(const Workspace& workspace, const RunRequest& request,
                               const Selected& selected, std::vector<Task>& tasks,
                               std::vector<Diagnostic>& warnings, std::stop_token stop);

/// The range flags, read in a model's zone.
Result<Window> rangeIn(const RunRequest& request, const TimeZone& zone);

/// Refuses range flags that do not come together, or are no range.
Result<> checkRange(const RunRequest& request);

} // namespace daybook
