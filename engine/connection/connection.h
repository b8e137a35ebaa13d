#pragma once

#include "base/result.h"

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace daybook {

enum class ValueKind { Text, Integer, Decimal, Boolean, Date, Timestamp };

struct ResultColumn {
    std::string name;
    ValueKind kind = ValueKind::Text;
    std::string typeName; ///< As the driver reports it, which may be too vague for DDL.
};

/// Values are fetched as text, so that no digit is lost. NULL is nullopt, and a boolean is 1 or 0.
using Row = std::vector<std::optional<std::string>>;

struct QueryResult {
    std::vector<ResultColumn> columns;
    std::vector<Row> rows;
    std::optional<std::int64_t> rowsAffected;
    bool truncated = false; ///< There were more rows than asked for, or than maxLimitedValues allows.
};

struct SqlError {
    enum class Kind {
        Other,
        Transient,      ///< A deadlock or the like: the same transaction may succeed if tried again.
        ConnectionLost, ///< The connection is of no further use.
        Cancelled,      ///< The connection is of no further use.
    };

    Kind kind = Kind::Other;
    std::string message; ///< The warehouse's own words, with secrets masked.
    std::string sqlState;
};

inline std::string toText(const SqlError& error) {
    return error.message;
}

using SqlResult = tl::expected<QueryResult, SqlError>;

/// Replaces one partition of a table with that of another, outside SQL. Tables are `project.dataset.table`.
struct PartitionCopy {
    std::string source;
    std::string destination;
    std::string partition; ///< Such as 20240402.
};

/// What a query would scan and give.
struct QueryEstimate {
    std::int64_t bytes = 0;
    std::vector<ResultColumn> columns; ///< With their types as DDL has them.
};

inline constexpr std::size_t allRows = std::numeric_limits<std::size_t>::max();

/// The most values of a result whose rows are limited, so that a wide one cannot exhaust memory either.
inline constexpr std::size_t maxLimitedValues = 4'000'000;

/// For a connection, before it adds a row to a result.
inline bool isFull(const QueryResult& result, std::size_t maxRows) {
    const std::size_t rows = result.rows.size();
    return rows == maxRows ||
           (maxRows != allRows && rows > 0 && (rows + 1) * result.rows[0].size() > maxLimitedValues);
}

/// One session with a warehouse, in autocommit: transactions are sent as SQL. One thread uses it at a time.
/// Closing it rolls back whatever is open.
class Connection {
public:
    virtual ~Connection() = default;

    /// Sends the text as it is written, and gives the result of its last statement. A stop request, before or
    /// during the call, ends the statement on the server within a second.
    virtual SqlResult execute(std::string_view sql, std::stop_token stop = {},
                              std::size_t maxRows = allRows) = 0;

    /// Only where Capabilities::partitions is CopyJobs. Repeating a call with the same key is safe.
    virtual SqlResult copyPartitions(const std::vector<PartitionCopy>& copies, std::string_view key,
                                     std::stop_token stop);

    /// Nullopt unless the warehouse bills by bytes, and can tell them without running the query.
    virtual Result<std::optional<QueryEstimate>> estimate(std::string_view sql, std::stop_token stop);
};

/// `execute`, for callers that only report an error.
Result<QueryResult> query(Connection& connection, std::string_view sql, std::stop_token stop = {},
                          std::size_t maxRows = allRows);

/// The error of a statement that was stopped.
tl::unexpected<SqlError> stoppedError();

/// Fails for a statement that must not be sent: one already stopped, or one that a NUL would cut short.
tl::expected<void, SqlError> checkSendable(std::string_view sql, const std::stop_token& stop);

/// What a session is for.
enum class Access {
    Read, ///< The warehouse refuses writes where it can, and a missing embedded warehouse is not created.
    Write,
};

using Connector = std::function<Result<std::unique_ptr<Connection>>(Access, std::stop_token)>;

} // namespace daybook
