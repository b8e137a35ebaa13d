#pragma once

#include "connection/connection.h"
#include "dialect/target.h"

namespace daybook {

/// A session through psqlODBC.
Result<std::unique_ptr<Connection>> connectPostgres(const Target& target, Access access,
                                                    std::vector<std::string> setup, std::stop_token stop);

} // namespace daybook
