#include "connection/connection.h"

namespace daybook {

SqlResult Connection::copyPartitions(const std::vector<PartitionCopy>& /*copies*/, std::string_view /*key*/,
                                     std::stop_token /*stop*/) {
    return tl::unexpected(SqlError{.message = "this warehouse has no copy jobs"});
}

Result<std::optional<std::int64_t>> Connection::estimateBytes(std::string_view /*sql*/,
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

} // namespace daybook
