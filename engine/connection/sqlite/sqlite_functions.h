#pragma once

struct sqlite3;

namespace daybook {

/// Adds what other warehouses have and SQLite lacks. Only the first can be used in a view.
/// - `md5(text)` is lower-case hex, as dbt.hash needs.
/// - `daybook_hash(values...)` is a 32-bit hash.
/// - `daybook_execute(sql)` runs a statement, so that a WHERE clause can make it conditional.
/// - `daybook_error(sql)` is the reason why a statement does not compile, or NULL.
/// - `daybook_fail(message)` raises an error.
void addSqliteFunctions(sqlite3* database);

} // namespace daybook
