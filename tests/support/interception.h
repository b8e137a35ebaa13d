#pragma once

#include "connection/connection.h"

namespace daybook::test {

/// Stands between a run and one statement, on any of the run's threads. `send` passes the statement on.
using Interceptor = std::function<SqlResult(std::string_view sql, const std::function<SqlResult()>& send)>;

/// Real connections, whose statements go through the interceptor. One that it reports as lost is closed.
Connector intercepted(Connector real, Interceptor interceptor);

tl::unexpected<SqlError> injected(SqlError::Kind kind);

} // namespace daybook::test
