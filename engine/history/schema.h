#pragma once

#include "history/database.h"

namespace daybook {

/// Opens the file at today's schema, and makes it and its folder if need be. An empty path is in memory.
Result<std::shared_ptr<Database>> openHistoryFile(const std::filesystem::path& path);

} // namespace daybook
