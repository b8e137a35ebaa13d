#include "planner/dependencies.h"

#include "compile/outline.h"

#include <queue>

namespace daybook {
namespace {

/// Whether only overlapping batches are needed, by task.
using Needs = std::map<std::size_t, bool>;

void need(Needs& needs, std::size_t task, bool byBatch) {
    auto [entry, added] = needs.emplace(task, byBatch);
    entry->second = entry->second && byBatch;
}

/// Whether trouble in some of an input's batches is confined to the node's rows of the same time.
bool followsByBatch(const Node& node, const NodeInput& input) {
    if (node.config.batching)
        return !node.isMicrobatch() || !input.whole;
    return node.config.materialized == "view" || node.isEphemeral();
}

std::vector<Needs> needsOfTasks(const Manifest& manifest, const std::vector<Task>& tasks,
                                const std::vector<std::optional<std::size_t>>& taskOf) {
    std::vector<Needs> ofNode(manifest.nodes.size());
    std::vector<Needs> ofTask(tasks.size());
    for (NodeIndex index = 0; index < manifest.nodes.size(); ++index) {
        const Node& node = manifest.node(index);
        const Task* task = taskOf[index] ? &tasks[*taskOf[index]] : nullptr;
        const bool divisible = !task || !node.config.batching || (task->batches && !task->fullRefresh);
        Needs& needs = task ? ofTask[*taskOf[index]] : ofNode[index];
        for (const NodeInput& input : inputsOf(manifest, index)) {
            const bool byBatch = divisible && followsByBatch(node, input);
            if (taskOf[input.node])
                need(needs, *taskOf[input.node], byBatch);
            for (const auto& [upstream, upstreamByBatch] : ofNode[input.node])
                need(needs, upstream, byBatch && upstreamByBatch);
        }
    }
    return ofTask;
}

/// The nearest tasks, other than tests, that are downstream of every one of the test's nodes.
std::vector<std::size_t> gatedBy(const Manifest& manifest, NodeIndex test,
                                 const std::vector<std::optional<std::size_t>>& taskOf) {
    const std::vector<NodeIndex>& tested = manifest.parents[test];
    std::map<NodeIndex, std::size_t> reachedFrom;
    for (const NodeIndex parent : tested) {
        std::vector<bool> seen(manifest.nodes.size());
        for (std::vector<NodeIndex> open{parent}; !open.empty();) {
            const NodeIndex node = open.back();
            open.pop_back();
            for (const NodeIndex child : manifest.children[node]) {
                if (seen[child] || manifest.node(child).kind == NodeKind::Test)
                    continue;
                seen[child] = true;
                ++reachedFrom[child];
                if (tested.size() > 1 || !taskOf[child])
                    open.push_back(child);
            }
        }
    }
    std::vector<std::size_t> gated;
    for (const auto& [node, count] : reachedFrom)
        if (count == tested.size() && taskOf[node])
            gated.push_back(*taskOf[node]);
    return gated;
}

} // namespace

std::vector<OrderedTask> orderTasks(const Manifest& manifest, const std::vector<Task>& tasks,
                                    bool testsGate) {
    std::vector<std::optional<std::size_t>> taskOf(manifest.nodes.size());
    for (std::size_t i = 0; i < tasks.size(); ++i)
        taskOf[*manifest.find(tasks[i].node().id)] = i;
    std::vector<Needs> needs = needsOfTasks(manifest, tasks, taskOf);
    for (NodeIndex index = 0; testsGate && index < taskOf.size(); ++index)
        if (taskOf[index] && manifest.node(index).kind == NodeKind::Test)
            for (const std::size_t gated : gatedBy(manifest, index, taskOf))
                need(needs[gated], *taskOf[index], false);

    std::vector<std::vector<std::size_t>> dependents(tasks.size());
    std::vector<std::size_t> waiting(tasks.size());
    std::priority_queue<std::size_t, std::vector<std::size_t>, std::greater<>> ready;
    for (std::size_t task = 0; task < tasks.size(); ++task) {
        for (const auto& [upstream, byBatch] : needs[task])
            dependents[upstream].push_back(task);
        waiting[task] = needs[task].size();
        if (waiting[task] == 0)
            ready.push(task);
    }
    std::vector<OrderedTask> order;
    std::vector<std::size_t> placeOf(tasks.size());
    while (!ready.empty()) {
        const std::size_t task = ready.top();
        ready.pop();
        placeOf[task] = order.size();
        order.push_back({task});
        for (const auto& [upstream, byBatch] : needs[task])
            order.back().after.push_back({placeOf[upstream], byBatch});
        for (const std::size_t dependent : dependents[task])
            if (--waiting[dependent] == 0)
                ready.push(dependent);
    }
    return order;
}

} // namespace daybook
