#pragma once

#include "connection/odbc/odbc_connection.h"
#include "dialect/target.h"

namespace daybook {

/// Keywords of a connection string, with their values as the driver is to be given them.
using OdbcKeywords = std::vector<std::pair<std::string, std::string>>;

/// The value in braces, within which only a closing brace is special.
std::string bracedValue(std::string_view value);
/// In braces only if it needs them, since drivers differ in which keywords may have them.
std::string odbcValue(std::string_view value);

/// The target's `odbc_driver`, or else the installed driver that suits its type.
Result<std::string> findOdbcDriver(const Target& target);

/// The target's driver or DSN, the keywords that have values, and its `odbc_options`, which override those.
/// Nothing overrides the `fixed` ones.
Result<std::string> odbcConnectionString(const Target& target, const OdbcKeywords& keywords,
                                         const OdbcKeywords& fixed = {});

/// Connects and prepares the session. A failure names the target and says what to check.
Result<std::unique_ptr<Connection>> openOdbcTarget(const Target& target, OdbcSettings settings,
                                                   const std::vector<std::string>& setup,
                                                   std::stop_token stop);

/// The values in `odbc_options`, whether that is a mapping or `Key=value;...`.
OdbcKeywords odbcOptions(const Target& target);

} // namespace daybook
