#pragma once

#include "connection/connection.h"
#include "dialect/target.h"

namespace daybook {

Result<std::string> postgresConnectionString(const Target& target);

/// A session through psqlODBC.
Result<std::unique_ptr<Connection>> connectPostgres(const Target& target, Access access,
                                                    std::vector<std::string> setup, std::stop_token stop);

/// psqlODBC takes `?` for a parameter and braces for its escapes, and cannot be told not to. It does pass
/// over comments, and ends one only at a line feed, where the server ends it at a carriage return too. So
/// each such token goes between `--\r` and `\n`, where only the server sees it.
std::string hideFromPsqlOdbc(std::string_view sql);

} // namespace daybook
