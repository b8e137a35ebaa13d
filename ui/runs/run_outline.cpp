#include "ui/runs/run_outline.h"

#include "base/containers.h"
#include "base/text.h"

#include <fmt/format.h>

namespace daybook {
namespace {

const StepRecord* stepNumbered(const RunLog& log, StepNumber number) {
    const auto found = std::ranges::lower_bound(log.steps, number, {}, &StepRecord::number);
    return found != log.steps.end() && found->number == number ? &*found : nullptr;
}

/// A job without batches that has one step stands for that step itself.
std::map<JobId, std::vector<OutlineRow>> childrenOf(const RunLog& log) {
    std::map<JobId, const JobRecord*> jobs;
    for (const JobRecord& job : log.jobs)
        jobs[job.id] = &job;
    std::map<JobId, std::vector<OutlineRow>> children;
    std::vector<bool> settles(log.steps.size());
    for (const AttemptRecord& attempt : log.attempts) {
        const StepRecord* step = stepNumbered(log, attempt.step);
        children[attempt.job].push_back({jobs.at(attempt.job), step, &attempt});
        if (step)
            settles[static_cast<std::size_t>(step - log.steps.data())] = true;
    }
    for (std::size_t i = 0; i < log.steps.size(); ++i)
        if (!settles[i])
            children[log.steps[i].job].push_back({jobs.at(log.steps[i].job), &log.steps[i]});
    return children;
}

bool passes(const OutlineRow& row, const OutlineFilter& filter) {
    if (filter.problemsOnly && isSuccess(row.outcome()))
        return false;
    const auto holds = [&](std::string_view text) {
        return toLower(text).find(filter.text) != std::string::npos;
    };
    return filter.text.empty() || holds(row.job->name) || holds(row.message()) || holds(rowName(row)) ||
           (row.step && filter.stepsWithText.contains(row.step->number));
}

} // namespace

const std::string& OutlineRow::message() const {
    if (attempt || step)
        return attempt ? attempt->message : step->message;
    return job->message.empty() && job->error ? job->error->message : job->message;
}

std::string rowName(const OutlineRow& row) {
    if (row.attempt)
        return row.job->timeline->id(row.attempt->batch);
    if (!row.step)
        return row.job->name;
    return row.step->batches.empty() || !row.job->timeline
               ? fmt::format("step {}", row.step->number)
               : batchListText(row.step->batches, *row.job->timeline);
}

std::vector<OutlineRow> outlineOf(const RunLog& log, const std::set<JobId>& closed,
                                  const OutlineFilter& filter) {
    OutlineFilter lowered = filter;
    lowered.text = toLower(filter.text);
    auto children = childrenOf(log);
    std::vector<OutlineRow> rows;
    for (const JobRecord& job : log.jobs) {
        std::vector<OutlineRow>& own = children[job.id];
        const bool standsAlone = own.size() == 1 && !own.front().attempt;
        std::erase_if(own, [&](const OutlineRow& row) { return !passes(row, lowered); });
        if (own.empty() && !passes({&job}, lowered))
            continue;
        rows.push_back({.job = &job, .hasChildren = !own.empty() && !standsAlone});
        if (rows.back().hasChildren && !closed.contains(job.id))
            append(rows, own);
    }
    if (rows.empty() && (filter.problemsOnly || !filter.text.empty()))
        return outlineOf(log, closed, {});
    return rows;
}

} // namespace daybook
