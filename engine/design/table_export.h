#pragma once

#include "connection/connection.h"

namespace daybook::design {

/// Both forms are safe in a spreadsheet: text that it would take for a formula starts with an apostrophe.
/// NULL is an empty field, and empty text is a quoted one.

/// With a header, CRLF, and the byte order mark by which spreadsheets know UTF-8.
std::string toCsv(const QueryResult& table);

/// For the clipboard.
std::string toTabSeparated(const std::vector<Row>& rows);

} // namespace daybook::design
