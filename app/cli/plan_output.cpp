#include "plan_output.h"

#include "base/text.h"
#include "console.h"

#include <QLocale>
#include <fmt/format.h>

namespace daybook::cli {
namespace {

std::string sqlComment(std::string_view text, Colour colour = Colour::Faint) {
    return coloured(indented(text, "-- "), colour);
}

std::string jobFacts(const Job& job) {
    std::string text;
    if (job.error)
        text += sqlComment("Cannot run: " + toText(*job.error), Colour::Red);
    if (!job.held.empty() && job.timeline)
        text +=
            sqlComment(fmt::format("Held, {}: {}", batchListText(job.held, *job.timeline), job.heldReason),
                       Colour::Yellow);
    if (job.rowsToReplace)
        text += sqlComment(
            fmt::format("The table now has {} in these batches.", counted(*job.rowsToReplace, "row")));
    if (job.estimatedBytes)
        text += sqlComment(fmt::format("It would scan about {}.",
                                       QLocale::c().formattedDataSize(*job.estimatedBytes).toStdString()));
    for (const Note& note : job.notes)
        text += note.warning ? sqlComment("Warning: " + note.text, Colour::Yellow) : sqlComment(note.text);
    if (job.deferred)
        text += sqlComment("A forecast: it is planned again when the run reaches it.");
    return text;
}

std::string stepText(const Job& job, const Step& step) {
    std::string text = "\n";
    if (job.timeline && !step.batches.empty())
        text += sqlComment(batchesText(step.batches, *job.timeline), Colour::Blue);
    bool forecast = false;
    for (const Statement& statement : step.statements) {
        if (statement.deferred && !std::exchange(forecast, true))
            text += sqlComment("From here a forecast, settled once the statements above have run:");
        text += statementText(statement.sql);
    }
    if (!step.followUps.empty())
        text += sqlComment("Only if a check asks:");
    for (const Statement& statement : step.followUps)
        text += sqlComment(trim(statementText(statement.sql)));
    return text;
}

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

std::string planText(const Plan& plan) {
    std::string text;
    for (const Job& job : plan.jobs) {
        const std::string batches =
            job.timeline && !job.batches.empty() ? ", " + batchesText(job.batches, *job.timeline) : "";
        text += (text.empty() ? "" : "\n") +
                sqlComment(fmt::format("{} ({}){}", job.name, job.kind, batches), Colour::Bold) +
                jobFacts(job);
        for (const Step& step : job.steps)
            text += stepText(job, step);
    }
    return text;
}

Json planJson(const Plan& plan) {
    Json jobs = Json::array();
    std::ranges::transform(plan.jobs, std::back_inserter(jobs), plannedJobJson);
    return {{"now", toJson(plan.now)}, {"threads", plan.threads}, {"jobs", std::move(jobs)}};
}

std::string_view purposeName(Purpose purpose) {
    switch (purpose) {
    case Purpose::Prepare: return "prepare";
    case Purpose::Hook: return "hook";
    case Purpose::Stage: return "stage";
    case Purpose::Check: return "check";
    case Purpose::Begin: return "begin";
    case Purpose::Write: return "write";
    case Purpose::Commit: return "commit";
    case Purpose::Cleanup: return "cleanup";
    }
    return {};
}

std::string statementText(std::string_view sql) {
    sql = trim(sql);
    const bool mayEndInComment = sql.find("--", sql.rfind('\n') + 1) != std::string_view::npos;
    return fmt::format("{}{}\n", sql, mayEndInComment ? "\n;" : sql.ends_with(';') ? "" : ";");
}

std::string batchesText(const BatchSet& batches, const Timeline& timeline) {
    const std::string list = batchListText(batches, timeline);
    return batches.size() == 1 ? list
                               : fmt::format("{}: {}", counted(batches.size(), "batch", "batches"), list);
}

} // namespace daybook::cli
