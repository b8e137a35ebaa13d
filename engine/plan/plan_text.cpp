#include "plan/plan_text.h"

#include "base/secrets.h"
#include "base/text.h"

#include <QLocale>
#include <fmt/format.h>

namespace daybook {
namespace {

std::string sqlComment(const RemarkStyle& style, std::string_view text, Remark remark = Remark::Note) {
    const std::string lines = indented(text, "-- ");
    return style ? style(lines, remark) : lines;
}

std::string batchesText(const BatchSet& batches, const Timeline& timeline) {
    const std::string list = batchListText(batches, timeline);
    return batches.size() == 1 ? list
                               : fmt::format("{}: {}", counted(batches.size(), "batch", "batches"), list);
}

std::string jobFacts(const Job& job, const RemarkStyle& style) {
    std::string text;
    if (job.error)
        text += sqlComment(style, "Cannot run: " + toText(*job.error), Remark::Error);
    if (!job.held.empty() && job.timeline)
        text += sqlComment(
            style, fmt::format("Held, {}: {}", batchListText(job.held, *job.timeline), job.heldReason),
            Remark::Warning);
    if (job.rowsToReplace)
        text += sqlComment(
            style, fmt::format("The table now has {} in these batches.", counted(*job.rowsToReplace, "row")));
    if (job.estimatedBytes)
        text +=
            sqlComment(style, fmt::format("It would scan about {}.",
                                          QLocale::c().formattedDataSize(*job.estimatedBytes).toStdString()));
    for (const Note& note : job.notes)
        text += note.warning ? sqlComment(style, "Warning: " + note.text, Remark::Warning)
                             : sqlComment(style, note.text);
    if (job.deferred)
        text += sqlComment(style, "A forecast: it is planned again when the run reaches it.");
    return text;
}

std::string stepText(const Job& job, const Step& step, const RemarkStyle& style) {
    std::string text = "\n";
    if (job.timeline && !step.batches.empty())
        text += sqlComment(style, batchesText(step.batches, *job.timeline), Remark::Batches);
    bool forecast = false;
    for (const Statement& statement : step.statements) {
        if (statement.deferred && !std::exchange(forecast, true))
            text += sqlComment(style, "From here a forecast, settled once the statements above have run:");
        text += statementText(statement.sql);
    }
    if (!step.followUps.empty())
        text += sqlComment(style, "Only if a check asks:");
    for (const Statement& statement : step.followUps)
        text += sqlComment(style, trim(statementText(statement.sql)));
    return text;
}

} // namespace

std::string planText(const Plan& plan, const RemarkStyle& style) {
    std::string text;
    for (const Job& job : plan.jobs) {
        const std::string batches =
            job.timeline && !job.batches.empty() ? ", " + batchesText(job.batches, *job.timeline) : "";
        text += (text.empty() ? "" : "\n") +
                sqlComment(style, fmt::format("{} ({}){}", job.name, job.kind, batches), Remark::Job) +
                jobFacts(job, style);
        for (const Step& step : job.steps)
            text += stepText(job, step, style);
    }
    return maskSecrets(std::move(text));
}

std::string indented(std::string_view text, std::string_view margin) {
    const std::string masked = maskSecrets(std::string(text));
    return joinMapped(split(masked, "\n"), "",
                      [&](std::string_view line) { return fmt::format("{}{}\n", margin, line); });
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

} // namespace daybook
