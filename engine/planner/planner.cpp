#include "planner/planner.h"

#include "planner/dependencies.h"
#include "planner/estimate.h"
#include "planner/materializations.h"
#include "planner/model_sql.h"
#include "planner/steps/batch_checks.h"
#include "planner/steps/model_time.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace daybook {
namespace {

Job outlineOf(const Task& task) {
    const Node& node = task.node();
    Job job{.node = node.id, .name = node.name, .kind = jobKind(node), .notes = task.notes};
    job.batches = task.batches.value_or(BatchSet());
    if (node.config.batching)
        job.timeline = node.config.batching->timeline;
    return job;
}

Result<> planKind(const Task& task, const Session& session, const std::vector<NodeResult>& results,
                  Job& job) {
    if (task.node().error)
        return fail(*task.node().error);
    if (job.timeline)
        job.sqlDigest = sqlDigest(task.manifest(), task.index).value_or("");
    if (job.kind == "hook")
        return planOperation(task, session, results, job);
    using Planner = Result<> (*)(const Task&, const Session&, Job&);
    static const std::map<std::string, Planner> planners{
        {"view", planView},
        {"table", planTable},
        {"seed", planSeed},
        {"test", planDataTest},
        {"microbatch", planMicrobatch},
        {"incremental", planIncremental},
        {"insert_overwrite", planOverwrite},
    };
    const auto planner = planners.find(job.kind);
    if (planner == planners.end())
        return task.refuse(fmt::format("Daybook does not run the materialization '{}'", job.kind));
    if (ingestionTime(task) && job.kind != "insert_overwrite" && job.kind != "view")
        return task.refuse("Daybook partitions by ingestion time only under the strategy insert_overwrite",
                           "Partition by a column, or run the model with dbt.");
    TRY(planner->second(task, session, job));
    if (session.access == Access::Read && task.dialect().capabilities().scansCostMoney)
        estimateBytes(job, session);
    return {};
}

Job planJob(Task task, const Session& session, const Blocked& blocked,
            const std::vector<NodeResult>& results) {
    for (const Window& window : blocked.windows)
        if (task.batches)
            task.batches->remove(task.config().batching->timeline.covering(window));
    Job job = outlineOf(task);
    if (Result<> planned = planKind(task, session, results, job); !planned) {
        job = outlineOf(task);
        job.error = std::move(planned.error());
        if (job.error->file.empty())
            job.error->file = task.node().file;
    }
    return job;
}

/// `nodes` has the node of each job.
std::vector<NodeResult> nodeResults(const Manifest& manifest, const std::vector<std::string>& nodes,
                                    const std::vector<JobResult>& jobs) {
    std::vector<NodeResult> results;
    for (std::size_t i = 0; i < jobs.size(); ++i)
        if (const auto index = manifest.find(nodes[i]);
            index && manifest.node(*index).kind != NodeKind::Operation)
            results.push_back({*index, jobs[i]});
    return results;
}

void addJob(Plan& plan, const Task& task, std::vector<Schedule::Dependency> after, bool closesRun = false) {
    std::vector<std::string> earlier;
    if (closesRun)
        std::ranges::transform(plan.jobs, std::back_inserter(earlier), &Job::node);
    plan.jobs.push_back(outlineOf(task));
    plan.jobs.back().deferred = true;
    plan.schedules.push_back(
        {.after = std::move(after),
         .always = closesRun,
         .plan = [task, earlier](const Session& session, const Blocked& blocked, const auto& results) {
             std::vector<JobResult> jobs = earlier.empty() ? std::vector<JobResult>() : results();
             jobs.resize(std::min(jobs.size(), earlier.size()));
             return planJob(task, session, blocked, nodeResults(task.manifest(), earlier, jobs));
         }});
}

} // namespace

Plan planTasks(const std::shared_ptr<const PlanContext>& context, const std::vector<Task>& tasks,
               bool testsGate) {
    Plan plan{.now = context->now, .threads = context->threads};
    if (tasks.empty())
        return plan;
    std::vector<Schedule::Dependency> opening;
    for (const NodeIndex hook : context->manifest->onRunStart) {
        addJob(plan, {.context = context, .index = hook}, opening);
        opening = {{plan.jobs.size() - 1}};
    }
    const std::size_t first = plan.jobs.size();
    for (OrderedTask& ordered : orderTasks(*context->manifest, tasks, testsGate)) {
        for (Schedule::Dependency& dependency : ordered.after)
            dependency.job += first;
        addJob(plan, tasks[ordered.task], ordered.after.empty() ? opening : std::move(ordered.after));
    }
    for (const NodeIndex hook : context->manifest->onRunEnd) {
        std::vector<Schedule::Dependency> all;
        all.reserve(plan.jobs.size());
        for (std::size_t job = 0; job < plan.jobs.size(); ++job)
            all.push_back({job});
        addJob(plan, {.context = context, .index = hook}, std::move(all), true);
    }
    return plan;
}

void foresee(Plan& plan, const Session& session) {
    for (std::size_t i = 0; i < plan.jobs.size() && !session.stop.stop_requested(); ++i) {
        Job job = plan.schedules[i].plan(session, {}, [] { return std::vector<JobResult>(); });
        job.deferred = job.deferred || !plan.schedules[i].after.empty();
        if (job.deferred) {
            job.batches = plan.jobs[i].batches;
            if (auto error = std::exchange(job.error, {}))
                job.notes.push_back({"As things stand, it would fail: " + toText(*error), true});
        }
        plan.jobs[i] = std::move(job);
    }
}

void noteFinished(const PlanContext& context, std::string_view id, Outcome outcome) {
    const Node& node = context.manifest->node(*context.manifest->find(id));
    const Config& config = node.config;
    if (node.kind == NodeKind::Test && !config.test.storeFailures)
        return;
    const bool plain = node.kind != NodeKind::Operation && config.preHooks.empty() &&
                       config.postHooks.empty() && !config.table.partitioning;
    if (plain && outcome == Outcome::Succeeded && config.materialized != "incremental")
        context.catalog->built(node.relation,
                               config.materialized == "view" ? RelationKind::View : RelationKind::Table);
    else
        context.catalog->forget();
}

} // namespace daybook
