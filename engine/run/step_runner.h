#pragma once

#include "run/run_thread.h"

namespace daybook {

/// What became of some of a job's steps.
struct Progress {
    Outcome outcome = Outcome::Succeeded; ///< The worst.
    std::string message;                  ///< Of the first step to fare so.
    std::optional<Diagnostic> error;
    BatchSet landed;
    BatchSet toRedo;          ///< Landed less the keys that later batches held, and not reported yet.
    bool halted = false;      ///< A hook or an essential step failed.
    bool unreachable = false; ///< The warehouse stayed away through every retry.
    std::optional<std::int64_t> rows;

    void add(const Progress& other);
};

/// Carries a step through: again after a transient error, and in parts where only some of its batches are
/// bad. Every batch of the step is reported once.
Progress runStep(RunThread& thread, const Job& job, const Step& step, const std::function<void()>& awaitTurn);

/// Does the batches in `progress.toRedo` again, now that the job's others have ended.
Progress redoYielded(RunThread& thread, const Job& job, const Progress& progress);

/// Reports batches that end without being tried.
Progress passOver(Reporter& reporter, const Job& job, const BatchSet& batches, Outcome outcome,
                  const std::string& message);

/// The outcome that speaks for both.
Outcome worse(Outcome a, Outcome b);

} // namespace daybook
