#include "ui/backfill/backfill_plan.h"

#include "history/history.h"
#include "workspace/status.h"

#include "design/editing/setting_fields.h"
#include "ui/backfill/commands.h"
#include <fmt/format.h>

namespace daybook {
namespace {

Result<RunRequest> requestFor(const Manifest& manifest, const BackfillChoice& choice) {
    RunRequest request{.command = Command::Backfill,
                       .batches = choice.batches,
                       .newestFirst = choice.newestFirst,
                       .threads = choice.threads,
                       .origin = "window"};
    for (const auto& [node, timeline] : choice.timelines) {
        const auto index = manifest.find(node);
        if (!index || !manifest.node(*index).config.batching ||
            manifest.node(*index).config.batching->timeline != timeline)
            return fail(fmt::format("the batches of {} have changed since they were selected", node),
                        "Select them again.");
        if (choice.downstream)
            request.selection.select.push_back(selectorFor(manifest, *index) + "+");
    }
    return request;
}

std::optional<Duration> estimateOf(const Workspace& workspace, const Plan& plan) {
    const Result<History> history = History::open(workspace.historyPath());
    Duration total{};
    for (const Job& job : plan.jobs) {
        if (job.batches.empty())
            continue;
        const auto each = history ? history->timePerBatch(job.node).value_or(std::nullopt) : std::nullopt;
        if (!each)
            return std::nullopt;
        total += *each * job.batches.size();
    }
    return total;
}

std::map<std::string, std::int64_t> rowsInCalendars(const Workspace& workspace, const Plan& plan) {
    StatusRequest request{.models = std::vector<NodeIndex>()};
    for (const Job& job : plan.jobs)
        if (const auto index = workspace.manifest->find(job.node); index && !job.rowsToReplace)
            request.models->push_back(*index);
    std::map<std::string, std::int64_t> rows;
    for (const Calendar& calendar : cachedStatus(workspace, request).calendars) {
        const auto batches = std::ranges::find(plan.jobs, calendar.node, &Job::node)->batches.batches();
        const auto isCounted = [&](Batch batch) {
            return calendar.range.contains(batch) && calendar.cell(batch).rows;
        };
        if (std::ranges::all_of(batches, isCounted))
            for (const Batch batch : batches)
                rows[calendar.node] += *calendar.cell(batch).rows;
    }
    return rows;
}

} // namespace

bool callsForAChange(const Note& note) {
    return note.warning && !design::suggestedSettings(note.text).empty();
}

std::optional<std::int64_t> BackfillPlan::rowsToReplace(const Job& job) const {
    const auto counted = rowsLastCounted.find(job.node);
    return counted == rowsLastCounted.end() ? job.rowsToReplace : counted->second;
}

std::optional<std::int64_t> BackfillPlan::rowsToReplace() const {
    if (!prepared)
        return std::nullopt;
    std::int64_t total = 0;
    for (const Job& job : (*prepared)->plan.jobs) {
        if (job.timeline && !rowsToReplace(job))
            return std::nullopt;
        total += rowsToReplace(job).value_or(0);
    }
    return total;
}

bool BackfillPlan::onlyAdds() const {
    const auto isPlain = [](const Job& job) {
        return !job.error && job.held.empty() && job.estimatedBytes.value_or(0) == 0 &&
               std::ranges::none_of(job.notes, callsForAChange);
    };
    return rowsToReplace() == 0 && rowsLastCounted.empty() && (*prepared)->warnings.empty() &&
           std::ranges::all_of((*prepared)->plan.jobs, isPlain);
}

BackfillPlan planBackfill(const Workspace& workspace, const BackfillChoice& choice, std::stop_token stop) {
    BackfillPlan plan{workspace, choice};
    plan.prepared =
        requestFor(*workspace.manifest, choice)
            .and_then([&](const RunRequest& request) { return prepareRun(workspace, request, stop); })
            .map([](PreparedRun&& run) { return std::make_shared<const PreparedRun>(std::move(run)); });
    if (plan.prepared) {
        plan.estimate = estimateOf(workspace, (*plan.prepared)->plan);
        plan.rowsLastCounted = rowsInCalendars(workspace, (*plan.prepared)->plan);
    }
    plan.daybookCommands = daybookCommands(plan);
    plan.dbtCommands = dbtCommands(plan);
    return plan;
}

} // namespace daybook
