#include "ui/backfill/sequels.h"

namespace daybook {
namespace {

/// If not, the model is run as it was before: it was being rebuilt, or its own SQL chooses its partitions.
bool canBackfillHeld(const RunReport& report, const Node& node) {
    const RunRequest& asked = report.order.request;
    if (!report.summary->held.contains(node.id) || !node.config.batching)
        return false;
    const bool rebuilt = asked.fullRefresh || report.progress.byNode().at(node.id).aside;
    return asked.command == Command::Backfill ||
           (!rebuilt && (node.isMicrobatch() || node.config.batching->rangeVars));
}

} // namespace

RunRequest retryOf(const RunReport& report) {
    const Manifest& manifest = *report.order.workspace.manifest;
    RunRequest retry{.command = Command::Retry};
    for (const JobFinished& job : report.summary->jobs)
        if (const auto index = manifest.find(job.node); index && !isSuccess(job.outcome))
            retry.selection.select.push_back(selectorFor(manifest, *index));
    return retry;
}

std::vector<JobFinished> heldJobs(const RunReport& report) {
    std::vector<JobFinished> held;
    for (const JobFinished& job : report.summary->jobs)
        if (job.outcome == Outcome::Held || report.summary->held.contains(job.node))
            held.push_back(job);
    return held;
}

std::vector<RunRequest> consentsFor(const RunReport& report) {
    const Manifest& manifest = *report.order.workspace.manifest;
    const RunRequest& asked = report.order.request;
    RunRequest backfill{.command = Command::Backfill, .allowDelete = true};
    RunRequest again{.command = asked.command == Command::Run || asked.command == Command::Build
                                    ? Command::Run
                                    : Command::Retry,
                     .eventTimeStart = asked.eventTimeStart,
                     .eventTimeEnd = asked.eventTimeEnd,
                     .fullRefresh = asked.fullRefresh,
                     .allowDelete = true};
    for (const JobFinished& job : heldJobs(report)) {
        const NodeIndex index = *manifest.find(job.node);
        if (canBackfillHeld(report, manifest.node(index)))
            backfill.batches[job.node] = report.summary->held.at(job.node);
        else
            again.selection.select.push_back(selectorFor(manifest, index));
    }
    std::vector<RunRequest> requests;
    if (!again.selection.select.empty())
        requests.push_back(again);
    if (!backfill.batches.empty())
        requests.push_back(backfill);
    return requests;
}

} // namespace daybook
