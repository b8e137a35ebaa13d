#pragma once

#include "ui/backfill/backfill_plan.h"

/// A backfill as commands for a POSIX shell, one a line.
namespace daybook {

std::string daybookCommands(const BackfillPlan& plan);
std::string dbtCommands(const BackfillPlan& plan);

} // namespace daybook
