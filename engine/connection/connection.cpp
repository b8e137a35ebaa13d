#include "connection/connection.h"

namespace daybook {

SqlResult Connection::copyPartitions(const std::vector<PartitionCopy>& /*copies*/, std::string_view /*key*/,
                                     std::stop_token /*stop*/) {
    return tl::unexpected(SqlError{.message = "this warehouse has no copy jobs"});
}

Result<std::optional<QueryEstimate>> Connection::estimate(std::string_view /*sql*/,
                                                          std::stop_token /*stop*/) {
    return std::nullopt;
}

Result<QueryResult> query(Connection& connection, std::string_view sql, std::stop_token stop,
                          std::size_t maxRows) {
    SqlResult result = connection.execute(sql, std::move(stop), maxRows);
    if (!result)
        return fail(std::move(result.error().message));
    return std::move(*result);
}

tl::unexpected<SqlError> stoppedError() {
    return tl::unexpected(SqlError{.kind = SqlError::Kind::Cancelled, .message = "stopped"});
}

tl::expected<void, SqlError> checkSendable(std::string_view sql, const std::stop_token& stop) {
    if (stop.stop_requested())
        return stoppedError();
    if (sql.find('\0') != std::string_view::npos)
        return tl::unexpected(SqlError{.message = "the statement holds a NUL character"});
    return {};
}

} // namespace daybook
