#pragma once

#include "plan/plan.h"

namespace daybook {

/// Asks what the job's model queries would scan, where the warehouse bills by that. A job of many steps is
/// judged from a few of them.
void estimateBytes(Job& job, const Session& session);

} // namespace daybook
