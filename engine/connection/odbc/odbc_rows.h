#pragma once

#include "connection/connection.h"
#include "connection/odbc/odbc_handle.h"

namespace daybook {

/// Reads the statement's current result. Nullopt if it was stopped, or a call failed and left its fault.
std::optional<QueryResult> readOdbcResult(const OdbcHandle& statement, std::size_t maxRows,
                                          const std::stop_token& stop);

} // namespace daybook
