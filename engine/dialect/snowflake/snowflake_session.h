#pragma once

#include "dialect/dialect.h"

namespace daybook {

/// A refresh token is first exchanged for an access token, which lasts minutes.
Result<std::string> snowflakeConnectionString(const Target& target, const std::stop_token& stop);

Result<std::unique_ptr<Connection>> connectSnowflake(const Dialect& dialect, std::stop_token stop);

} // namespace daybook
