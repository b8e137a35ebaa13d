#pragma once

#include "plan/events.h"

namespace daybook {

/// Carries out the plan on up to `plan.threads` connections, and gives the run's outcome.
/// A stop ends the statements under way, rolls them back and starts nothing more; so does, with `failFast`,
/// the first failure.
Outcome runPlan(const Plan& plan, const Connector& connector, const RunListener& listener, bool failFast,
                std::stop_token stop);

} // namespace daybook
