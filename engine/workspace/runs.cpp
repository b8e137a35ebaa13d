#include "workspace/runs.h"

#include "base/text.h"
#include "history/recorder.h"
#include "planner/planner.h"
#include "run/runner.h"
#include "workspace/runs_batches.h"
#include "workspace/runs_unfinished.h"

#include <QUuid>
#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace daybook {
namespace {

bool commandTakes(Command command, NodeKind kind) {
    const bool all = command == Command::Build || command == Command::Retry;
    switch (kind) {
    case NodeKind::Model: return all || command == Command::Run || command == Command::Backfill;
    case NodeKind::Seed: return all || command == Command::Seed;
    case NodeKind::Test: return all || command == Command::Test;
    case NodeKind::Snapshot: return command == Command::Build;
    case NodeKind::UnitTest: return command == Command::Build || command == Command::Test;
    default: return false;
    }
}

Result<> checkRequest(const RunRequest& request) {
    TRY(checkRange(request));
    if (request.threads && *request.threads < 1)
        return fail("--threads must be 1 or more");
    if (request.command != Command::Backfill)
        return {};
    if (request.fullRefresh)
        return fail("a backfill replaces some batches, and cannot be a full refresh",
                    "Use run --full-refresh.");
    if (trim(request.batchList).empty() && request.batches.empty() && request.eventTimeStart.empty() &&
        !request.states.any())
        return fail("a backfill needs to be told which batches to fill",
                    "Give --batches, --missing, --stale, --outdated or --failed.");
    return {};
}

Result<Selected> selectFor(const Manifest& manifest, const RunRequest& request) {
    Selection selection = request.selection;
    for (const auto& [id, batches] : request.batches) {
        const auto index = manifest.find(id);
        if (!index)
            return fail(fmt::format("the project no longer has {}", id));
        selection.select.push_back(selectorFor(manifest, *index));
    }
    TRY_ASSIGN(Selected selected, selectNodes(manifest, selection));
    const auto isLeftToDbt = [&, asked = selected.nodes](NodeIndex index) {
        return !manifest.node(index).unsupported.empty() && std::ranges::binary_search(asked, index);
    };
    std::erase_if(selected.nodes, [&](NodeIndex index) {
        const Node& node = manifest.node(index);
        if (!commandTakes(request.command, node.kind) || node.isEphemeral())
            return true;
        if (request.command == Command::Build && node.kind == NodeKind::Test &&
            std::ranges::any_of(manifest.parents[index], isLeftToDbt))
            return true;
        if (!node.unsupported.empty() && request.command != Command::Retry)
            selected.warnings.push_back(
                {.message = fmt::format("{} is not run: it is {}", node.name, node.unsupported),
                 .file = node.file,
                 .hint = "Run it, and any data tests of it, with dbt.",
                 .severity = Severity::Warning});
        return !node.unsupported.empty();
    });
    return selected;
}

Result<> checkBackfillable(const RunRequest& request, const std::vector<Task>& tasks) {
    if (request.selection.select.empty() || std::ranges::any_of(tasks, [](const Task& task) {
            return task.config().batching || task.node().error;
        }))
        return {};
    return fail(fmt::format("no model that has batches matches '{}'", join(request.selection.select, " ")),
                "Select a microbatch model, or an insert_overwrite one that is partitioned by time.");
}

Result<> chooseWork(const Workspace& workspace, const Selected& selected, Connection& connection,
                    std::vector<Task>& tasks, PreparedRun& run, std::stop_token stop) {
    const RunRequest& request = run.request;
    TRY_ASSIGN(const History history, History::open(workspace.historyPath()));
    if (request.command == Command::Retry || request.states.failed)
        TRY(takeUnfinished(workspace, request, history, tasks, run.warnings));
    if (request.command == Command::Backfill) {
        TRY(checkBackfillable(request, tasks));
        TRY(chooseBackfillBatches(workspace, request, selected, tasks, run.warnings, stop));
    } else if (request.command != Command::Retry) {
        TRY(chooseScheduledBatches(request, connection, tasks, stop));
    }
    TRY(findDeadTables(history, tasks));
    for (const Task& task : tasks)
        if (!task.deadTables.empty())
            run.deadTables[task.node().id] = task.deadTables;
    return {};
}

void preview(const Workspace& workspace, Connection& connection, Plan& plan, std::stop_token stop) {
    std::optional<Result<std::unique_ptr<Connection>>> scratch;
    foresee(plan, {.connection = &connection, .stop = stop, .scratch = [&]() -> Result<Connection*> {
                       if (!scratch)
                           scratch = workspace.connect(Access::Write, stop);
                       return *scratch ? Result<Connection*>((*scratch)->get()) : fail(scratch->error());
                   }});
}

RunInfo infoOf(const Workspace& workspace, const RunRequest& request) {
    std::vector<std::string> flags;
    for (const auto& [flag, value] : {std::pair{"--event-time-start", request.eventTimeStart},
                                      {"--event-time-end", request.eventTimeEnd},
                                      {"--batches", request.batchList},
                                      {"--exclude", join(request.selection.exclude, " ")}})
        if (!value.empty())
            flags.push_back(fmt::format("{} {}", flag, value));
    for (const auto& [flag, set] : {std::pair{"--missing", request.states.missing},
                                    {"--stale", request.states.stale},
                                    {"--outdated", request.states.outdated},
                                    {"--failed", request.states.failed},
                                    {"--full-refresh", request.fullRefresh},
                                    {"--allow-delete", request.allowDelete},
                                    {"--fail-fast", request.failFast}})
        if (set)
            flags.emplace_back(flag);
    if (request.batches.size() == 1) {
        const auto& [id, batches] = *request.batches.begin();
        if (const auto& batching = workspace.manifest->node(*workspace.manifest->find(id)).config.batching)
            flags.push_back("--batches " + batchListText(batches, batching->timeline));
    }
    std::vector<std::string> selection = request.selection.select;
    for (const auto& [id, batches] : request.batches)
        if (const auto index = workspace.manifest->find(id); index && request.selection.select.empty())
            selection.push_back(workspace.manifest->node(*index).name);
    return {std::string(commandName(request.command)), request.origin, join(selection, " "),
            workspace.manifest->options.vars, join(flags, " ")};
}

void summarise(const RunEvent& event, RunSummary& summary) {
    if (const auto* job = std::get_if<JobFinished>(&event))
        summary.jobs.push_back(*job);
    if (const auto* step = std::get_if<StepFinished>(&event))
        for (const Attempt& attempt : step->attempts) {
            ++summary.attempts[attempt.outcome];
            if (attempt.outcome == Outcome::Held)
                summary.held[step->node].add(attempt.batch);
        }
}

Result<> forgetDeadTables(const Workspace& workspace, const PreparedRun& run, const RunSummary& summary) {
    for (const JobFinished& job : summary.jobs) {
        const auto dead = run.deadTables.find(job.node);
        if (dead == run.deadTables.end() || !isSuccess(job.outcome))
            continue;
        TRY_ASSIGN(History history, History::create(workspace.historyPath()));
        for (const std::string& table : dead->second)
            TRY(history.forgetRebuild(job.node, table));
    }
    return {};
}

} // namespace

std::string_view commandName(Command command) {
    constexpr std::array<std::string_view, 6> names{"run", "seed", "test", "build", "backfill", "retry"};
    return names[static_cast<std::size_t>(command)];
}

Result<PreparedRun> prepareRun(const Workspace& workspace, const RunRequest& request, std::stop_token stop) {
    TRY(checkRequest(request));
    const Manifest& manifest = *workspace.manifest;
    TRY_ASSIGN(const Selected selected, selectFor(manifest, request));
    PreparedRun run{.request = request, .warnings = selected.warnings};
    run.context = std::make_shared<const PlanContext>(
        PlanContext{.manifest = workspace.manifest,
                    .catalog = std::make_shared<Catalog>(manifest.dialect),
                    .now = workspace.now(),
                    .invocationId = QUuid::createUuid().toString(QUuid::WithoutBraces).toStdString(),
                    .selected = selected.nodes,
                    .allowDelete = request.allowDelete,
                    .newestFirst = request.newestFirst,
                    .threads = request.threads.value_or(manifest.threads)});
    std::vector<Task> tasks;
    for (const NodeIndex index : selected.nodes) {
        const bool scheduled = request.command != Command::Backfill && request.command != Command::Retry;
        tasks.push_back({.context = run.context,
                         .index = index,
                         .fullRefresh = scheduled && manifest.node(index).config.fullRefresh.value_or(
                                                         request.fullRefresh)});
    }

    TRY_ASSIGN(const auto connection, workspace.connect(Access::Read, stop));
    TRY(chooseWork(workspace, selected, *connection, tasks, run, stop));
    run.plan =
        planTasks(run.context, tasks, request.command == Command::Build || request.command == Command::Retry);
    if (request.preview)
        preview(workspace, *connection, run.plan, stop);
    if (stop.stop_requested())
        return fail("stopped");
    return run;
}

Result<RunSummary> executeRun(const Workspace& workspace, const PreparedRun& run, const RunListener& listener,
                              std::stop_token stop) {
    RunSummary summary{.warnings = run.warnings};
    if (run.plan.jobs.empty())
        return summary;
    TRY_ASSIGN(const auto recorder, Recorder::start(workspace.historyPath(), infoOf(workspace, run.request)));
    summary.id = recorder->id();
    Result<> recorded;
    const RunListener relay = [&](const RunEvent& event) {
        if (Result<> stored = recorder->record(event); !stored)
            recorded = std::move(stored);
        if (const auto* job = std::get_if<JobFinished>(&event))
            noteFinished(*run.context, job->node, job->outcome);
        summarise(event, summary);
        if (listener)
            listener(event);
    };
    run.context->catalog->forget();
    summary.outcome = runPlan(run.plan, workspace.connect, relay, run.request.failFast, std::move(stop));
    if (recorded)
        recorded = forgetDeadTables(workspace, run, summary);
    if (!recorded) {
        summary.warnings.push_back(recorded.error());
        summary.warnings.back().message = "the run's history is not whole: " + recorded.error().message;
        summary.warnings.back().severity = Severity::Warning;
    }
    return summary;
}

} // namespace daybook
