#pragma once

#include "planner/context.h"

namespace daybook {

/// A plan of the tasks, which are in graph order, between the project's on-run-start and on-run-end hooks.
/// Every job is deferred. With `testsGate`, a model waits for the data tests of what it is built from.
Plan planTasks(const std::shared_ptr<const PlanContext>& context, const std::vector<Task>& tasks,
               bool testsGate);

/// Plans each job now, with a session that only reads. A job that depends on no other is then final.
void foresee(Plan& plan, const Session& session);

/// Tells the catalog what a finished job has done to the warehouse.
void noteFinished(const PlanContext& context, std::string_view node, Outcome outcome);

} // namespace daybook
