#pragma once

#include "batch/timeline.h"
#include "dialect/relation.h"

namespace daybook {

/// Bounds are untyped literals with the zone's offset, which a date, a timestamp and a timestamptz each read
/// rightly under any session zone. Whole days are thus the same text whichever of them the column is.
std::string postgresInWindow(const TimeColumn& column, const Window& window, const TimeZone& zone);
std::string postgresBatchKey(const TimeColumn& column, const Timeline& timeline);

} // namespace daybook
