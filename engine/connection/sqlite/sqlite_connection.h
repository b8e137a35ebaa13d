#pragma once

#include "connection/connection.h"

#include <filesystem>

namespace daybook {

/// A session on a SQLite file, which waits for other writers until it is stopped. For Access::Read, a file
/// that does not exist is an empty database. It has the functions of sqlite_functions.h.
Result<std::unique_ptr<Connection>> connectSqlite(const std::filesystem::path& file, Access access,
                                                  std::stop_token stop);

} // namespace daybook
