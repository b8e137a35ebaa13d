#pragma once

#include "console.h"
#include "plan/events.h"

namespace daybook::cli {

/// Tells of a run on standard error as it goes: a line for each job and each batch that goes wrong, and on a
/// terminal, a bar below them.
class Progress {
public:
    explicit Progress(bool quiet) : m_quiet(quiet), m_hasBar(!quiet && isTerminal(stderr)) {}

    void show(const RunEvent& event);

private:
    struct JobState {
        RunStarted::Entry entry;
        std::int64_t settled = 0;
        std::string lastMessage;

        std::int64_t units() const { return std::max<std::int64_t>(entry.batches.size(), 1); }
    };

    void on(const RunStarted& event);
    void on(const JobStarted& event);
    void on(const StepStarted& event);
    void on(const StatementStarted&) {}
    void on(const StatementFinished&) {}
    void on(const StepFinished& event);
    void on(const JobFinished& event);
    void on(const Logged& event);
    void on(const RunFinished& event);

    void say(const std::string& lines);
    void drawBar();

    bool m_quiet;
    bool m_hasBar;
    std::map<std::string, JobState> m_jobs; ///< By node id.
    std::size_t m_jobsFinished = 0;
    std::int64_t m_units = 0; ///< A batch is one, and so is a job that has none.
    std::int64_t m_unitsDone = 0;
    std::string m_current;
    Instant m_started;
    Instant m_lastShown;
};

Colour colourOf(Outcome outcome);
/// `5 succeeded, 1 failed`
std::string outcomeCounts(const std::map<Outcome, std::int64_t>& counts);

} // namespace daybook::cli
