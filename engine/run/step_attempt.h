#pragma once

#include "run/checks.h"
#include "run/run_thread.h"

namespace daybook {

/// How one try at a step went.
struct StepAttempt {
    StepNumber number = 0;
    Outcome outcome = Outcome::Succeeded;
    std::string message;
    std::optional<Diagnostic> error; ///< Where the rest of the step could not be planned.
    bool landed = false;
    bool worthRetrying = false;
    bool hookFailed = false;
    bool sqlFailed = false;
    BatchSet batches; ///< As they stood at the end: planning the rest may find them.
    std::vector<BatchSet> parts;
    std::map<Batch, std::string> held;
    Findings findings;

    /// Its work is in the table, even if a hook then failed.
    bool succeeded() const { return landed || isSuccess(outcome); }
};

/// Sends the step's statements and judges its checks. Whatever happens, no transaction is left open.
/// `awaitTurn` is called before the transaction begins.
StepAttempt attemptStep(RunThread& thread, const Job& job, const Step& step,
                        const std::function<void()>& awaitTurn);

} // namespace daybook
