#pragma once

#include "dialect/dialect.h"

namespace daybook {

/// Refuses by name a way of signing in that Daybook lacks.
Result<std::string> snowflakeConnectionString(const Target& target);

Result<std::unique_ptr<Connection>> connectSnowflake(const Dialect& dialect, std::stop_token stop);

} // namespace daybook
