#include "progress.h"

#include "base/text.h"
#include "plan/plan_text.h"

#include <fmt/format.h>

namespace daybook::cli {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view eraseLine = "\r\x1b[K";
constexpr std::string_view detailMargin = "    ";

std::string outcomeLabel(Outcome outcome) {
    return coloured(fmt::format("{:<9}", outcomeName(outcome)), colourOf(outcome), stderr);
}

} // namespace

Colour colourOf(Outcome outcome) {
    switch (outcome) {
    case Outcome::Succeeded: return Colour::Green;
    case Outcome::Failed:
    case Outcome::Unknown: return Colour::Red;
    case Outcome::Running:
    case Outcome::Skipped: return Colour::Faint;
    default: return Colour::Yellow;
    }
}

std::string outcomeCounts(const std::map<Outcome, std::int64_t>& counts) {
    return joinMapped(counts, ", ", [](const auto& entry) {
        return fmt::format("{} {}", entry.second, outcomeName(entry.first));
    });
}

void Progress::show(const RunEvent& event) {
    std::visit([this](const auto& happened) { on(happened); }, event);
    if (m_hasBar && (systemNow() - m_lastShown >= 50ms || std::holds_alternative<JobStarted>(event)))
        drawBar();
}

void Progress::on(const RunStarted& event) {
    m_started = m_lastShown = event.at;
    for (const RunStarted::Entry& entry : event.jobs)
        m_units += (m_jobs[entry.node] = {entry}).units();
}

void Progress::on(const JobStarted& event) {
    JobState& job = m_jobs[event.job.node];
    m_units -= job.units();
    job.entry = event.job;
    m_units += job.units();
    m_current = job.entry.name;
    for (const Note& note : event.notes)
        if (note.warning && !m_quiet)
            say(fmt::format("{} {}: {}\n", coloured("warning:", Colour::Yellow, stderr), job.entry.name,
                            note.text));
}

void Progress::on(const StepStarted& event) {
    m_current = m_jobs[event.node].entry.name;
}

void Progress::on(const StepFinished& event) {
    JobState& job = m_jobs[event.node];
    const std::int64_t settled = std::min(std::ssize(event.attempts), job.units() - job.settled);
    job.settled += settled;
    m_unitsDone += settled;

    std::map<std::pair<Outcome, std::string>, BatchSet> troubles;
    for (const Attempt& attempt : event.attempts)
        if (!isSuccess(attempt.outcome) && attempt.outcome != Outcome::Cancelled &&
            attempt.outcome != Outcome::Skipped)
            troubles[{attempt.outcome, attempt.message.empty() ? event.message : attempt.message}].add(
                attempt.batch);
    for (const auto& [trouble, batches] : troubles) {
        const auto& [outcome, message] = trouble;
        say(fmt::format("{} {} {}\n{}", outcomeLabel(outcome), job.entry.name,
                        job.entry.timeline ? batchListText(batches, *job.entry.timeline) : "",
                        message == job.lastMessage ? "" : indented(message, detailMargin)));
        job.lastMessage = message;
    }
    if (!m_quiet && !m_hasBar && event.at - m_lastShown >= 10s && job.settled < job.units())
        say(fmt::format("{} {}: {} of {}\n", outcomeLabel(Outcome::Running), job.entry.name, job.settled,
                        counted(job.units(), "batch", "batches")));
}

void Progress::on(const JobFinished& event) {
    JobState& job = m_jobs[event.node];
    m_unitsDone += job.units() - std::exchange(job.settled, job.units());
    ++m_jobsFinished;
    if (m_quiet && (isSuccess(event.outcome) || event.outcome == Outcome::Skipped))
        return;
    std::vector<std::string> facts{job.entry.kind};
    if (job.entry.timeline && !job.entry.batches.empty())
        facts.push_back(job.entry.batches.ranges().size() <= 3
                            ? batchListText(job.entry.batches, *job.entry.timeline)
                            : counted(job.entry.batches.size(), "batch", "batches"));
    if (event.rows && job.entry.kind != "test")
        facts.push_back(counted(*event.rows, "row"));
    if (event.outcome != Outcome::Skipped)
        facts.push_back(durationText(event.took));
    const std::string detail = event.error                           ? toText(*event.error)
                               : event.outcome == Outcome::Succeeded ? ""
                                                                     : event.message;
    say(fmt::format("{} {} {}\n{}", outcomeLabel(event.outcome), event.name,
                    coloured(fmt::format("({}) [{}/{}]", join(facts, ", "), m_jobsFinished, m_jobs.size()),
                             Colour::Faint, stderr),
                    detail.empty() || detail == job.lastMessage ? "" : indented(detail, detailMargin)));
}

void Progress::on(const Logged& event) {
    if (!m_quiet)
        say(event.message + "\n");
}

void Progress::on(const RunFinished&) {
    if (std::exchange(m_hasBar, false))
        printError(std::string(eraseLine));
}

void Progress::say(const std::string& lines) {
    printError(m_hasBar ? std::string(eraseLine) + lines : lines);
    m_lastShown = systemNow();
    if (m_hasBar)
        drawBar();
}

void Progress::drawBar() {
    constexpr std::int64_t width = 24;
    m_lastShown = systemNow();
    const std::int64_t filled = m_units > 0 ? std::min(m_unitsDone * width / m_units, width) : 0;
    const Duration spent = m_lastShown - m_started;
    const std::string left =
        m_unitsDone > 0 && spent > 2s
            ? fmt::format(", {} left", durationText(spent / m_unitsDone * (m_units - m_unitsDone)))
            : "";
    // Wrapping is off meanwhile, so that a narrow terminal keeps the bar on the one line that is erased.
    printError(fmt::format("{}\x1b[?7l[{:<{}}] {}/{}{}  {}\x1b[?7h", eraseLine, std::string(filled, '#'),
                           width, m_unitsDone, m_units, left, m_current));
}

} // namespace daybook::cli
