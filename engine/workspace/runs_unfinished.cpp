#include "workspace/runs_unfinished.h"

#include "base/containers.h"
#include "planner/model_sql.h"

#include <fmt/format.h>

#include <algorithm>

namespace daybook {
namespace {

bool wantsRetry(Outcome outcome) {
    return outcome == Outcome::Failed || outcome == Outcome::Cancelled || outcome == Outcome::Interrupted ||
           outcome == Outcome::Skipped;
}

Diagnostic warningAbout(const Task& task, std::string message, std::string hint) {
    return {.message = std::move(message),
            .file = task.node().file,
            .hint = std::move(hint),
            .severity = Severity::Warning};
}

bool isResumable(const Task& task, const Rebuild& rebuild) {
    return task.node().isMicrobatch() && task.config().batching &&
           rebuild.timeline == task.config().batching->timeline &&
           rebuild.sqlDigest == sqlDigest(task.manifest(), task.index).value_or("");
}

BatchSet batchesOf(const std::vector<UnfinishedWindow>& windows, const Timeline& timeline,
                   const std::string* vars) {
    BatchSet batches;
    for (const UnfinishedWindow& each : windows)
        if (!vars || each.vars == *vars)
            batches.add(timeline.covering(each.window));
    return batches;
}

class Retrier {
public:
    Retrier(const Workspace& workspace, const RunRequest& request, const History& history,
            std::vector<Diagnostic>& warnings)
        : m_workspace(workspace), m_request(request), m_history(history), m_warnings(warnings) {}

    /// Gives whether the task has anything to do.
    Result<bool> take(Task& task, const Unfinished& left) {
        const bool refreshed = left.lastRun.flags.find("--full-refresh") != std::string::npos;
        if (left.lastJob == Outcome::Unknown)
            m_warnings.push_back(warningAbout(
                task, "it is not known whether its last run was committed, so it is not run again",
                "Look at the table, then run the model if need be."));
        if (task.node().isMicrobatch() && left.rebuilding && task.config().batching) {
            TRY_ASSIGN(const bool resumed, resume(task, left));
            if (resumed)
                return true;
        }
        if (task.config().batching && (!left.failed.empty() || !left.held.empty()))
            return takeWindows(task, left, refreshed && (!left.rebuilding || !task.node().isMicrobatch()));
        const bool consented = left.lastJob == Outcome::Held && m_request.allowDelete;
        if ((!wantsRetry(left.lastJob) && !consented) || task.node().isMicrobatch())
            return false;
        TRY(useVars(task, left.lastRun.vars));
        task.fullRefresh = task.config().fullRefresh.value_or(refreshed);
        return true;
    }

private:
    Result<bool> resume(Task& task, const Unfinished& left) {
        TRY_ASSIGN(const auto rebuilds, m_history.rebuilds(left.node));
        const auto rebuild = std::ranges::find(rebuilds, false, &Rebuild::alive);
        if (rebuild == rebuilds.end())
            return false;
        TRY(useVars(task, rebuild->vars));
        const Timeline& timeline = task.config().batching->timeline;
        task.fullRefresh = true;
        task.batches.emplace();
        for (const BatchRange& range : rebuild->batches.ranges())
            task.batches->add(timeline.covering(rebuild->timeline.window(range)));
        // The table has moved on since the rebuild began, and the swap must not take it back.
        const auto begin = task.config().batching->begin;
        if (begin && !task.batches->empty() && task.batches->span().first <= timeline.batchAt(*begin))
            task.batches->add({task.batches->span().last, timeline.recent(task.context->now, 0).last});
        if (isResumable(task, *rebuild)) {
            task.resume = {rebuild->table, rebuild->sqlDigest};
            for (const auto& [batch, done] : rebuild->done)
                task.resume->done[batch] = {done.inserted, done.contentDigest};
        } else {
            task.notes.push_back({"The model has changed, so its rebuild starts afresh."});
        }
        return true;
    }

    Result<bool> takeWindows(Task& task, const Unfinished& left, bool refreshed) {
        const Timeline timeline = task.config().batching->timeline;
        std::vector<UnfinishedWindow> windows = left.failed;
        if (m_request.allowDelete)
            append(windows, left.held);
        else if (!left.held.empty())
            m_warnings.push_back(
                warningAbout(task,
                             fmt::format("{} has held batches: {}", task.node().name,
                                         batchListText(batchesOf(left.held, timeline, nullptr), timeline)),
                             "They run only with --allow-delete."));
        if (windows.empty())
            return false;
        const std::string vars = windows.front().vars;
        const bool ownVars = !m_workspace.manifest->options.vars.empty();
        TRY(useVars(task, vars));
        if (!task.node().isMicrobatch() && (refreshed || !task.config().batching->rangeVars)) {
            task.fullRefresh = task.config().fullRefresh.value_or(refreshed);
            return true; // its SQL chooses the partitions, as it did then
        }
        task.batches = batchesOf(windows, timeline, ownVars ? nullptr : &vars);
        if (task.batches != batchesOf(windows, timeline, nullptr))
            m_warnings.push_back(
                warningAbout(task, "some of its batches were run with other vars, and are left for now",
                             "Run the same command again for those."));
        task.fullRefresh =
            refreshed && left.lastJob == Outcome::Skipped && task.config().fullRefresh != false;
        return true;
    }

    /// Vars given now beat those of the earlier run.
    Result<> useVars(Task& task, const std::string& vars) {
        if (vars.empty() || !m_workspace.manifest->options.vars.empty())
            return {};
        auto& context = m_contexts[vars];
        if (!context) {
            LoadOptions options = m_workspace.manifest->options;
            options.vars = vars;
            PlanContext other = *task.context;
            TRY_ASSIGN(other.manifest, loadManifest(options));
            other.selected.clear();
            context = std::make_shared<const PlanContext>(std::move(other));
        }
        const auto index = context->manifest->find(task.node().id);
        if (!index ||
            context->manifest->node(*index).config.batching.has_value() != task.config().batching.has_value())
            return task.refuse("the model is another under the vars of the run that failed",
                               "Run it by name, with the vars that you mean.");
        task.context = context;
        task.index = *index;
        return {};
    }

    const Workspace& m_workspace;
    const RunRequest& m_request;
    const History& m_history;
    std::vector<Diagnostic>& m_warnings;
    std::map<std::string, std::shared_ptr<const PlanContext>> m_contexts;
};

Result<std::map<std::string, Unfinished>> unfinishedByNode(const History& history) {
    TRY_ASSIGN(const auto all, history.unfinished());
    std::map<std::string, Unfinished> byNode;
    for (const Unfinished& each : all)
        byNode[each.node] = each;
    return byNode;
}

} // namespace

Result<> takeUnfinished(const Workspace& workspace, const RunRequest& request, const History& history,
                        std::vector<Task>& tasks, std::vector<Diagnostic>& warnings) {
    TRY_ASSIGN(const auto unfinished, unfinishedByNode(history));
    const bool retrying = request.command == Command::Retry;
    Retrier retrier(workspace, request, history, warnings);
    std::vector<Task> taken;
    for (Task& task : tasks) {
        const auto left = unfinished.find(task.node().id);
        bool wanted = false;
        if (left != unfinished.end() && (retrying || task.config().batching)) {
            TRY_ASSIGN(wanted, retrier.take(task, left->second));
        }
        if (wanted || !retrying)
            taken.push_back(std::move(task));
    }
    tasks = std::move(taken);
    return {};
}

Result<> findDeadTables(const History& history, std::vector<Task>& tasks) {
    TRY_ASSIGN(const auto unfinished, unfinishedByNode(history));
    for (Task& task : tasks) {
        const auto left = unfinished.find(task.node().id);
        if (left == unfinished.end() || !left->second.rebuilding)
            continue;
        TRY_ASSIGN(const auto rebuilds, history.rebuilds(task.node().id));
        for (const Rebuild& rebuild : rebuilds) {
            const bool resumed = task.resume && task.resume->table == rebuild.table;
            const bool otherVars = task.node().isMicrobatch() && rebuild.vars != task.manifest().options.vars;
            if (!rebuild.alive && !resumed &&
                (task.fullRefresh || (!otherVars && !isResumable(task, rebuild))))
                task.deadTables.push_back(rebuild.table);
        }
    }
    return {};
}

} // namespace daybook
