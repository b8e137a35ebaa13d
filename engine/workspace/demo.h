#pragma once

#include "base/clock.h"
#include "base/result.h"

#include <filesystem>

namespace daybook {

/// Writes the demo project, a small shop on SQLite whose dates end at `now`, and builds its warehouse and
/// history. The folder must be absent, empty, or an earlier demo whose files are unedited, which is then
/// replaced.
Result<> writeDemo(const std::filesystem::path& folder, Instant now);

/// The model that the demo's first screen should show: it has a missed day.
inline constexpr std::string_view demoModel = "model.corner_shop.daily_sales";

} // namespace daybook
