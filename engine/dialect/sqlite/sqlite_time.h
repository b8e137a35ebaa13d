#pragma once

#include "batch/timeline.h"

/// SQLite has no time type, so each value is judged by itself: a number is seconds since 1970, text with `Z`
/// or an offset is an instant, and other text is a date or wall-clock time in the model's zone.
namespace daybook {

/// Can use an ordinary index on the column.
std::string sqliteInWindow(std::string_view column, const Window& window, const TimeZone& zone);
std::string sqliteBatchKey(std::string_view column, const Timeline& timeline);

} // namespace daybook
