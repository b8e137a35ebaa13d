#include "connection/odbc/odbc_rows.h"

#include <algorithm>
#include <array>

namespace daybook {
namespace {

ValueKind kindOfOdbcType(SQLSMALLINT type) {
    switch (type) {
    case SQL_TINYINT:
    case SQL_SMALLINT:
    case SQL_INTEGER:
    case SQL_BIGINT: return ValueKind::Integer;
    case SQL_NUMERIC:
    case SQL_DECIMAL:
    case SQL_REAL:
    case SQL_FLOAT:
    case SQL_DOUBLE: return ValueKind::Decimal;
    case SQL_BIT: return ValueKind::Boolean;
    case SQL_TYPE_DATE: return ValueKind::Date;
    case SQL_TYPE_TIMESTAMP: return ValueKind::Timestamp;
    default: return ValueKind::Text;
    }
}

ResultColumn describeOdbcColumn(SQLHSTMT statement, SQLUSMALLINT number) {
    std::array<char, 1024> name{};
    std::array<char, 128> typeName{};
    SQLSMALLINT type = 0;
    SQLDescribeCol(statement, number, odbcText(name.data()), name.size(), nullptr, &type, nullptr, nullptr,
                   nullptr);
    SQLColAttribute(statement, number, SQL_DESC_TYPE_NAME, typeName.data(), typeName.size(), nullptr,
                    nullptr);
    return {name.data(), kindOfOdbcType(type), typeName.data()};
}

/// Drivers understate sizes, so a value is read in pieces until it ends.
bool readOdbcCell(SQLHSTMT statement, SQLUSMALLINT number, std::optional<std::string>& cell) {
    std::array<char, 16384> piece;
    constexpr SQLLEN room = piece.size() - 1;
    for (;;) {
        SQLLEN left = 0;
        const SQLRETURN status = SQLGetData(statement, number, SQL_C_CHAR, piece.data(), piece.size(), &left);
        if (!SQL_SUCCEEDED(status))
            return status == SQL_NO_DATA;
        if (left == SQL_NULL_DATA)
            return true;
        const bool more = left == SQL_NO_TOTAL || left > room;
        (cell ? *cell : cell.emplace()).append(piece.data(), more ? room : left);
        if (!more)
            return true;
    }
}

bool readOdbcRow(SQLHSTMT statement, QueryResult& result) {
    Row& row = result.rows.emplace_back(result.columns.size());
    for (std::size_t i = 0; i < row.size(); ++i) {
        if (!readOdbcCell(statement, i + 1, row[i]))
            return false;
        if (row[i] && result.columns[i].kind == ValueKind::Decimal) // drivers follow the user's locale
            std::ranges::replace(*row[i], ',', '.');
    }
    return true;
}

} // namespace

std::optional<QueryResult> readOdbcResult(const OdbcHandle& statement, std::size_t maxRows,
                                          const std::stop_token& stop) {
    QueryResult result;
    SQLSMALLINT columns = 0;
    if (!SQL_SUCCEEDED(SQLNumResultCols(statement.get(), &columns)))
        return std::nullopt;
    if (columns == 0) {
        if (SQLLEN rows = -1; SQL_SUCCEEDED(SQLRowCount(statement.get(), &rows)) && rows >= 0)
            result.rowsAffected = rows;
        return result;
    }
    for (SQLSMALLINT number = 1; number <= columns; ++number)
        result.columns.push_back(describeOdbcColumn(statement.get(), number));
    while (!stop.stop_requested()) {
        const SQLRETURN status = SQLFetch(statement.get());
        result.truncated = SQL_SUCCEEDED(status) && isFull(result, maxRows);
        if (status == SQL_NO_DATA || result.truncated)
            return result;
        if (!SQL_SUCCEEDED(status) || !readOdbcRow(statement.get(), result))
            break;
    }
    return std::nullopt;
}

} // namespace daybook
