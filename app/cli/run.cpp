#include "base/text.h"
#include "commands.h"
#include "plan/plan_text.h"
#include "plan_json.h"
#include "progress.h"
#include "project.h"

#include <fmt/format.h>

namespace daybook::cli {
namespace {

/// What became of each batch, for JSON.
class BatchResults {
public:
    void note(const RunEvent& event) {
        if (const auto* started = std::get_if<RunStarted>(&event))
            for (const RunStarted::Entry& entry : started->jobs)
                m_entries[entry.node] = entry;
        if (const auto* step = std::get_if<StepFinished>(&event))
            for (const Attempt& attempt : step->attempts)
                m_attempts[step->node][attempt.batch] = attempt;
    }

    Json jobJson(const JobFinished& job) {
        const RunStarted::Entry& entry = m_entries[job.node];
        Json batches = Json::array();
        for (const auto& [batch, attempt] : m_attempts[job.node])
            batches.push_back({{"id", entry.timeline.value_or(Timeline()).id(batch)},
                               {"outcome", outcomeName(attempt.outcome)},
                               {"deleted", attempt.deleted},
                               {"inserted", attempt.inserted},
                               {"message", attempt.message}});
        return {{"node", job.node},
                {"name", job.name},
                {"kind", entry.kind},
                {"outcome", outcomeName(job.outcome)},
                {"message", job.message},
                {"error", toJson(job.error)},
                {"rows", toJson(job.rows)},
                {"seconds", toJson(job.took)},
                {"batches", std::move(batches)}};
    }

private:
    std::map<std::string, RunStarted::Entry> m_entries;
    std::map<std::string, std::map<Batch, Attempt>> m_attempts;
};

/// dbt's four counts, and Daybook's own two.
std::vector<std::pair<std::string, std::int64_t>> passCounts(const RunSummary& summary) {
    const auto count = [&](Outcome outcome) -> std::int64_t {
        return std::ranges::count(summary.jobs, outcome, &JobFinished::outcome);
    };
    return {{"pass", count(Outcome::Succeeded)},
            {"warn", count(Outcome::Warned)},
            {"error", count(Outcome::Failed) + count(Outcome::Unknown)},
            {"skip", count(Outcome::Skipped)},
            {"held", count(Outcome::Held)},
            {"cancelled", count(Outcome::Cancelled)},
            {"total", std::ssize(summary.jobs)}};
}

std::string summaryText(const RunSummary& summary, Duration took) {
    std::string text =
        fmt::format("Run {} {} in {}", summary.id,
                    coloured(outcomeName(summary.outcome), colourOf(summary.outcome)), durationText(took));
    if (!summary.attempts.empty())
        text += ". Batches: " + outcomeCounts(summary.attempts);
    text += ".\n";
    if (!summary.held.empty() || std::ranges::count(summary.jobs, Outcome::Held, &JobFinished::outcome) > 0)
        text += "What was held is left as it is. To let it delete, run again with --allow-delete.\n";
    if (!isSuccess(summary.outcome) && summary.outcome != Outcome::Held)
        text += fmt::format(
            "See the statements with 'daybook-cli history {}'. 'daybook-cli retry' runs what is left.\n",
            summary.id);
    text += "Done.";
    for (const auto& [name, count] : passCounts(summary))
        if (count > 0 || (name != "held" && name != "cancelled"))
            text += fmt::format(" {}={}", toUpper(name), count);
    return text + "\n";
}

Json summaryJson(const RunSummary& summary, BatchResults& results) {
    Json jobs = Json::array();
    for (const JobFinished& job : summary.jobs)
        jobs.push_back(results.jobJson(job));
    Json counts;
    for (const auto& [name, count] : passCounts(summary))
        counts[name] = count;
    return {{"run", summary.id > 0 ? Json(summary.id) : Json()},
            {"outcome", outcomeName(summary.outcome)},
            {"counts", std::move(counts)},
            {"jobs", std::move(jobs)},
            {"warnings", toJson(summary.warnings)}};
}

std::string colouredRemark(const std::string& lines, Remark remark) {
    constexpr Colour colours[] = {Colour::Bold, Colour::Blue, Colour::Faint, Colour::Yellow, Colour::Red};
    return coloured(lines, colours[static_cast<int>(remark)]);
}

Exit showPlan(const PreparedRun& run, const Options& options) {
    if (options.json()) {
        Json document = planJson(run.plan);
        document["warnings"] = toJson(run.warnings);
        printJson(std::move(document));
    } else {
        print(planText(run.plan, colouredRemark));
        if (!options.quiet)
            printError(run.plan.jobs.empty() ? "Nothing to do.\n" : "A dry run: nothing was changed.\n");
    }
    const bool troubled =
        std::ranges::any_of(run.plan.jobs, [](const Job& job) { return job.error || !job.held.empty(); });
    return troubled ? Exit::Failure : Exit::Success;
}

} // namespace

Result<Exit> runCommand(const Options& options, std::stop_token stop) {
    const Instant started = systemNow();
    TRY_ASSIGN(const Workspace workspace, openProject(options));
    reportProjectProblems(*workspace.manifest, options);
    TRY_ASSIGN(const PreparedRun run, prepareRun(workspace, options.request, stop));
    reportWarnings(run.warnings, options.quiet);
    if (options.dryRun)
        return showPlan(run, options);

    Progress progress(options.quiet);
    BatchResults results;
    const RunListener listener = [&](const RunEvent& event) {
        progress.show(event);
        if (options.json())
            results.note(event);
    };
    TRY_ASSIGN(const RunSummary summary, executeRun(workspace, run, listener, stop));
    reportWarnings(std::span(summary.warnings).subspan(run.warnings.size()), options.quiet);
    if (options.json())
        printJson(summaryJson(summary, results));
    else if (!options.quiet)
        print(summary.jobs.empty() ? "Nothing to do.\n" : summaryText(summary, systemNow() - started));
    return isSuccess(summary.outcome) ? Exit::Success : Exit::Failure;
}

} // namespace daybook::cli
