#pragma once

#include "ui/backfill/run_queue.h"

namespace daybook {

/// What did not succeed in the run, and what waited for it. The report must have its summary, here and below.
RunRequest retryOf(const RunReport& report);

/// The jobs that wait for consent to delete, whether or not they have batches.
std::vector<JobFinished> heldJobs(const RunReport& report);

/// The runs that do again what was held, with that consent.
std::vector<RunRequest> consentsFor(const RunReport& report);

} // namespace daybook
