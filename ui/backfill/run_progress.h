#pragma once

#include "plan/events.h"

namespace daybook {

inline bool isRetriable(Outcome outcome) {
    return !isSuccess(outcome) && outcome != Outcome::Held;
}

/// How far a run has come, from its events.
class RunProgress {
public:
    struct Activity {
        std::string name;
        std::optional<Timeline> timeline;
        BatchSet queued;
        BatchSet running;
        std::int64_t total = 1; ///< Its batches, or 1 if it has none.
        std::int64_t done = 0;
        bool aside = false; ///< It is a rebuild, whose batches are not in the live table yet.
    };

    void apply(const RunEvent& event);

    const std::map<std::string, Activity>& byNode() const { return m_jobs; }
    std::int64_t total() const;
    std::int64_t done() const;
    /// The name of the job that last started a step.
    const std::string& current() const { return m_current; }
    /// The first thing that a failed batch said.
    const std::string& firstError() const { return m_firstError; }
    /// The first note that calls for a change of a setting.
    const std::string& firstWarning() const { return m_firstWarning; }
    /// Why batches were held, each reason once.
    const std::vector<std::string>& holdReasons() const { return m_holdReasons; }
    /// At the pace so far, and until there is one, by the estimate.
    std::optional<Duration> timeLeft(Instant now, std::optional<Duration> estimate) const;

    /// The attempts on live tables since the last call, by node.
    std::map<std::string, std::vector<Attempt>> takeAttempts() { return std::exchange(m_attempts, {}); }

private:
    void announce(const RunStarted::Entry& entry);
    void finishStep(const StepFinished& event);
    void takeNote(const Note& note);

    std::map<std::string, Activity> m_jobs;
    std::map<StepNumber, BatchSet> m_steps;
    std::map<std::string, std::vector<Attempt>> m_attempts;
    std::string m_current;
    std::string m_firstError;
    std::string m_firstWarning;
    std::vector<std::string> m_holdReasons;
    std::optional<Instant> m_started;
    Instant m_lastDone;
};

} // namespace daybook
