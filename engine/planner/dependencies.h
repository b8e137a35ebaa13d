#pragma once

#include "planner/context.h"

namespace daybook {

struct OrderedTask {
    std::size_t task = 0;
    std::vector<Schedule::Dependency> after; ///< Places in the order.
};

/// The tasks, each after the nearest ones upstream of it, even across nodes that have no task.
std::vector<OrderedTask> orderTasks(const Manifest& manifest, const std::vector<Task>& tasks, bool testsGate);

} // namespace daybook
