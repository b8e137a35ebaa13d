#include "history/history.h"

#include "base/text.h"
#include "commands.h"
#include "json.h"
#include "plan/plan_text.h"
#include "progress.h"
#include "project.h"

#include <fmt/format.h>

namespace daybook::cli {
namespace {

std::string typedCommand(const RunInfo& info) {
    std::string text = info.command;
    for (const auto& [flag, value] :
         {std::pair{" -s ", info.selection}, {" ", info.flags}, {" --vars ", info.vars}})
        if (!value.empty())
            text += flag + value;
    return info.origin == "cli" ? text : fmt::format("{} (from the {})", text, info.origin);
}

std::string runLine(const RunRecord& run) {
    return fmt::format(
        "{:>5}  {}  {}  {:>11}  {}{}\n", run.id, utcText(run.started),
        coloured(fmt::format("{:<11}", outcomeName(run.outcome)), colourOf(run.outcome)),
        run.finished ? durationText(*run.finished - run.started) : "", typedCommand(run.info),
        run.attempts.empty() ? "" : coloured("; batches: " + outcomeCounts(run.attempts), Colour::Faint));
}

Json runJson(const RunRecord& run) {
    const auto countsJson = [](const std::map<Outcome, std::int64_t>& counts) {
        Json object = Json::object();
        for (const auto& [outcome, count] : counts)
            object[std::string(outcomeName(outcome))] = count;
        return object;
    };
    return {{"id", run.id},
            {"command", run.info.command},
            {"selection", run.info.selection},
            {"flags", run.info.flags},
            {"vars", run.info.vars},
            {"origin", run.info.origin},
            {"outcome", outcomeName(run.outcome)},
            {"started", toJson(run.started)},
            {"finished", toJson(run.finished)},
            {"job_counts", countsJson(run.jobs)},
            {"batch_counts", countsJson(run.attempts)}};
}

/// What one job of a run tried and sent.
struct JobDetails {
    std::vector<const AttemptRecord*> attempts;
    std::map<StepNumber, std::vector<const StatementRecord*>> statements;
};

std::map<JobId, JobDetails> detailsOf(const RunLog& log, const std::vector<StatementRecord>& statements) {
    std::map<JobId, JobDetails> details;
    for (const AttemptRecord& attempt : log.attempts)
        details[attempt.job].attempts.push_back(&attempt);
    std::map<StepNumber, JobId> jobOfStep;
    for (const StepRecord& step : log.steps)
        jobOfStep[step.number] = step.job;
    for (const StatementRecord& statement : statements)
        details[jobOfStep[statement.step]].statements[statement.step].push_back(&statement);
    return details;
}

std::string recordedJobText(const JobRecord& job, const JobDetails& details) {
    std::string text =
        fmt::format("\n{} ({}) {} in {}\n", coloured(job.name, Colour::Bold), job.kind,
                    coloured(outcomeName(job.outcome), colourOf(job.outcome)), durationText(job.took));
    if (job.error || !job.message.empty())
        text += indented(job.error ? toText(*job.error) : job.message, "  ");
    for (const std::string& note : job.notes)
        text += indented(note, "  ");
    for (const AttemptRecord* attempt : details.attempts) {
        text += fmt::format("  {}  {}", job.timeline.value_or(Timeline()).id(attempt->batch),
                            coloured(outcomeName(attempt->outcome), colourOf(attempt->outcome)));
        if (isSuccess(attempt->outcome))
            text += fmt::format(": {} deleted, {} inserted", attempt->deleted, attempt->inserted);
        text += attempt->message.empty() ? "\n" : "\n" + indented(attempt->message, "    ");
    }
    for (const auto& [step, statements] : details.statements)
        for (const StatementRecord* statement : statements) {
            text += coloured(fmt::format("  -- step {}, {}, {}{}\n", step, purposeName(statement->purpose),
                                         statement->took ? durationText(*statement->took) : "no answer",
                                         statement->rows ? ", " + counted(*statement->rows, "row") : ""),
                             Colour::Faint);
            text += indented(trim(statementText(statement->sql)), "  ");
            if (!statement->error.empty())
                text += coloured(indented(statement->error, "  -- "), Colour::Red);
        }
    return text;
}

Json recordedJobJson(const JobRecord& job, const JobDetails& details) {
    Json batches = Json::array();
    for (const AttemptRecord* attempt : details.attempts)
        batches.push_back({{"id", job.timeline.value_or(Timeline()).id(attempt->batch)},
                           {"start", toJson(attempt->window.start)},
                           {"end", toJson(attempt->window.end)},
                           {"step", attempt->step},
                           {"outcome", outcomeName(attempt->outcome)},
                           {"deleted", attempt->deleted},
                           {"inserted", attempt->inserted},
                           {"message", attempt->message}});
    Json sent = Json::array();
    for (const auto& [step, statements] : details.statements)
        for (const StatementRecord* statement : statements)
            sent.push_back({{"step", step},
                            {"sql", statement->sql},
                            {"purpose", purposeName(statement->purpose)},
                            {"seconds", toJson(statement->took)},
                            {"rows", toJson(statement->rows)},
                            {"error", statement->error}});
    return {{"node", job.node},
            {"name", job.name},
            {"kind", job.kind},
            {"outcome", outcomeName(job.outcome)},
            {"message", job.message},
            {"error", toJson(job.error)},
            {"notes", job.notes},
            {"rows", toJson(job.rows)},
            {"seconds", toJson(job.took)},
            {"batches", std::move(batches)},
            {"statements", std::move(sent)}};
}

Result<RunId> chosenRun(const History& history, const std::string& text) {
    if (const std::optional<std::int64_t> id = parseInteger(text))
        return *id;
    if (text != "last")
        return fail(fmt::format("'{}' is not a run's id", text),
                    "Give a number from 'daybook-cli history', or 'last'.");
    TRY_ASSIGN(const auto runs, history.runs({.limit = 1}));
    return runs.empty() ? fail("there are no runs yet on this target") : Result<RunId>(runs.front().id);
}

Result<> showRun(const History& history, const Options& options) {
    TRY_ASSIGN(const RunId id, chosenRun(history, options.run));
    TRY_ASSIGN(const RunLog log, history.log(id));
    TRY_ASSIGN(const auto statements, history.statements(id));
    std::map<JobId, JobDetails> details = detailsOf(log, statements);
    if (!options.json()) {
        print(std::string(trim(runLine(log.run))) + "\n" +
              joinMapped(log.jobs, "",
                         [&](const JobRecord& job) { return recordedJobText(job, details[job.id]); }));
        return {};
    }
    Json document = runJson(log.run);
    document["jobs"] = Json::array();
    for (const JobRecord& job : log.jobs)
        document["jobs"].push_back(recordedJobJson(job, details[job.id]));
    printJson(std::move(document));
    return {};
}

Result<> listRuns(const History& history, const Options& options) {
    TRY_ASSIGN(const auto runs, history.runs({.text = options.search, .limit = options.limit}));
    if (options.json()) {
        Json list = Json::array();
        std::ranges::transform(runs, std::back_inserter(list), runJson);
        printJson({{"runs", std::move(list)}});
    } else if (runs.empty()) {
        print(options.search.empty() ? "There are no runs yet on this target.\n" : "No run mentions that.\n");
    } else {
        print(fmt::format("{:>5}  {:<20}  {:<11}  {:>11}  Command\n{}", "Run", "Started", "Outcome", "Took",
                          joinMapped(runs, "", runLine)));
    }
    return {};
}

Result<> pruneRuns(History& history, const Options& options) {
    TRY_ASSIGN(const std::int64_t pruned, history.prune(systemNow() - std::chrono::days(*options.pruneDays)));
    if (options.json())
        printJson({{"pruned", pruned}});
    else if (!options.quiet)
        print(fmt::format("Deleted the logs of {}.\n", counted(pruned, "run")));
    return {};
}

} // namespace

Result<Exit> historyCommand(const Options& options, std::stop_token) {
    TRY_ASSIGN(const Workspace workspace, openProject(options));
    TRY_ASSIGN(History history, History::open(workspace.historyPath()));
    TRY(options.pruneDays     ? pruneRuns(history, options)
        : options.run.empty() ? listRuns(history, options)
                              : showRun(history, options));
    return Exit::Success;
}

} // namespace daybook::cli
