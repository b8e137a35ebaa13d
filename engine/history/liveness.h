#pragma once

#include "history/database.h"
#include "history/records.h"

#include <QLockFile>

namespace daybook {

/// The lock that a run's process holds for as long as the run is alive. Null if another holds it.
/// The system lets go of it when the process dies.
std::unique_ptr<QLockFile> takeRunLock(const std::filesystem::path& history, RunId run);

/// Ends as interrupted each run that is stored as running while nobody holds its lock.
Result<> interruptDeadRuns(Database& database);

} // namespace daybook
