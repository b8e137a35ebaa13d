#pragma once

#include "history/history.h"
#include "planner/context.h"
#include "workspace/runs.h"

/// What earlier runs left for this one.
namespace daybook {

/// Narrows the tasks to what did not succeed, on its original windows and with its original vars, and resumes
/// rebuilds. For `retry` the other tasks are removed; for a backfill they stay, with no batches.
Result<> takeUnfinished(const Workspace& workspace, const RunRequest& request, const History& history,
                        std::vector<Task>& tasks, std::vector<Diagnostic>& warnings);

/// Gives each task the tables that dead runs left for its node, except a rebuild's that can still be resumed.
Result<> findDeadTables(const History& history, std::vector<Task>& tasks);

} // namespace daybook
