#pragma once

#include "planner/context.h"

/// Each adds the steps and notes of one kind of node to its job.
namespace daybook {

Result<> planView(const Task& task, const Session& session, Job& job);
/// Also the first build or rebuild of an incremental model that has no batches.
Result<> planTable(const Task& task, const Session& session, Job& job);
Result<> planSeed(const Task& task, const Session& session, Job& job);
Result<> planIncremental(const Task& task, const Session& session, Job& job);
Result<> planMicrobatch(const Task& task, const Session& session, Job& job);
Result<> planOverwrite(const Task& task, const Session& session, Job& job);
Result<> planDataTest(const Task& task, const Session& session, Job& job);
Result<> planOperation(const Task& task, const Session& session, const std::vector<NodeResult>& results,
                       Job& job);

/// Renders the node once, as the job's origin. A job whose template would write is deferred, unless it may.
Result<std::string> compileForJob(const Task& task, const Session& session, const CompileRequest& request,
                                  Job& job);

} // namespace daybook
