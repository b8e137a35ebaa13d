#include "plan_json.h"

#include "plan/plan_text.h"

namespace daybook::cli {
namespace {

Json statementsJson(const std::vector<Statement>& statements) {
    Json list = Json::array();
    for (const Statement& statement : statements)
        list.push_back({{"sql", statement.sql},
                        {"purpose", purposeName(statement.purpose)},
                        {"deferred", statement.deferred}});
    return list;
}

Json plannedJobJson(const Job& job) {
    Json notes = Json::array();
    for (const Note& note : job.notes)
        notes.push_back({{"text", note.text}, {"warning", note.warning}});
    Json steps = Json::array();
    for (const Step& step : job.steps)
        steps.push_back({{"batches", toJson(step.batches, job.timeline)},
                         {"statements", statementsJson(step.statements)},
                         {"follow_ups", statementsJson(step.followUps)}});
    return {{"node", job.node},
            {"name", job.name},
            {"kind", job.kind},
            {"batches", toJson(job.batches, job.timeline)},
            {"deferred", job.deferred},
            {"error", toJson(job.error)},
            {"held", toJson(job.held, job.timeline)},
            {"held_reason", job.heldReason},
            {"rows_to_replace", toJson(job.rowsToReplace)},
            {"estimated_bytes", toJson(job.estimatedBytes)},
            {"notes", std::move(notes)},
            {"steps", std::move(steps)}};
}

} // namespace

Json planJson(const Plan& plan) {
    Json jobs = Json::array();
    std::ranges::transform(plan.jobs, std::back_inserter(jobs), plannedJobJson);
    return {{"now", toJson(plan.now)}, {"threads", plan.threads}, {"jobs", std::move(jobs)}};
}

} // namespace daybook::cli
