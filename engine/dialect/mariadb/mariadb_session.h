#pragma once

#include "dialect/dialect.h"

namespace daybook {

inline bool isMySql(const Target& target) {
    return target.type == "mysql";
}

/// While it refuses zero dates, MySQL copies a TIMESTAMP by way of the session's wall clock, which moves
/// those of a repeated hour. This allows such dates where the session's zone has clock changes.
inline constexpr const char* mySqlExactInstants =
    "set sql_mode = if(unix_timestamp('2021-07-01') - unix_timestamp('2021-01-01') = 181 * 86400, @@sql_mode,\n"
    "  replace(replace(@@sql_mode, 'NO_ZERO_IN_DATE', ''), 'NO_ZERO_DATE', ''))";

/// A session through MariaDB's or MySQL's driver, in the target's database if that exists.
Result<std::unique_ptr<Connection>> connectMariaDb(const Dialect& dialect, Access access,
                                                   std::stop_token stop);

} // namespace daybook
