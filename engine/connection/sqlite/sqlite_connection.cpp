#include "connection/sqlite/sqlite_connection.h"

#include "base/secrets.h"
#include "base/text.h"
#include "connection/sqlite/sqlite_functions.h"

#include <fmt/format.h>
#include <sqlite3.h>

#include <thread>

namespace daybook {
namespace {

using SqliteDatabase = std::unique_ptr<sqlite3, decltype(&sqlite3_close_v2)>;
using SqliteStatement = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

/// Counting memory takes a lock that all threads share. This must come before any other use of SQLite.
[[maybe_unused]] const int memoryUncounted = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);

std::optional<std::string> cellText(sqlite3_stmt* statement, int column) {
    const int type = sqlite3_column_type(statement, column);
    if (type == SQLITE_NULL)
        return std::nullopt;
    if (type == SQLITE_FLOAT) { // SQLite's own text keeps only 15 digits
        std::string text = fmt::to_string(sqlite3_column_double(statement, column));
        return parseInteger(text) ? text + ".0" : text;
    }
    const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(statement, column));
    return std::string(text ? text : "", sqlite3_column_bytes(statement, column));
}

/// `stored` has a bit for each storage class that the column's values had.
ValueKind kindOfValues(std::string_view declaredType, unsigned stored) {
    const std::string declared = toLower(declaredType);
    const auto only = [&](unsigned classes) { return stored != 0 && (stored & ~classes) == 0; };
    if (only(1U << SQLITE_INTEGER))
        return declared.starts_with("bool") ? ValueKind::Boolean : ValueKind::Integer;
    if (only(1U << SQLITE_INTEGER | 1U << SQLITE_FLOAT))
        return ValueKind::Decimal;
    if (declared == "date")
        return ValueKind::Date;
    return declared == "datetime" || declared.starts_with("timestamp") ? ValueKind::Timestamp
                                                                       : ValueKind::Text;
}

class SqliteConnection final : public Connection {
public:
    explicit SqliteConnection(SqliteDatabase database) : m_database(std::move(database)) {
        constexpr int instructionsBetweenChecks = 2000;
        sqlite3* handle = m_database.get();
        sqlite3_busy_handler(handle, waitForLock, this);
        sqlite3_progress_handler(handle, instructionsBetweenChecks, isStopped, this);
        sqlite3_set_authorizer(handle, noteAction, this);
        // Otherwise a mistyped "column" is silently a string.
        sqlite3_db_config(handle, SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
        sqlite3_db_config(handle, SQLITE_DBCONFIG_DQS_DDL, 0, nullptr);
        addSqliteFunctions(handle);
    }

    SqlResult execute(std::string_view sql, std::stop_token stop, std::size_t maxRows) override {
        TRY(checkSendable(sql, stop));
        m_stop = std::move(stop);
        const std::string text(sql); // without a closing NUL, SQLite copies the rest for each statement
        SqlResult result;
        for (const char* rest = text.c_str(); *rest && result;) {
            m_changesRows = m_changesSchema = false;
            sqlite3_stmt* prepared = nullptr;
            if (sqlite3_prepare_v2(m_database.get(), rest, -1, &prepared, &rest) != SQLITE_OK)
                return lastError();
            if (const SqliteStatement statement(prepared, sqlite3_finalize); statement)
                result = run(statement.get(), maxRows);
        }
        return result;
    }

private:
    static int isStopped(void* self) { return static_cast<SqliteConnection*>(self)->m_stop.stop_requested(); }

    static int waitForLock(void* self, int attempts) {
        std::this_thread::sleep_for(std::chrono::milliseconds(std::min(attempts + 1, 10)));
        return !isStopped(self);
    }

    /// sqlite3_changes is stale after DDL, and nothing else tells what kind a statement is.
    static int noteAction(void* self, int action, const char* table, const char*, const char*, const char*) {
        if (action == SQLITE_INSERT || action == SQLITE_UPDATE || action == SQLITE_DELETE) {
            auto& connection = *static_cast<SqliteConnection*>(self);
            const bool catalog = std::string_view(table).starts_with("sqlite_");
            (catalog ? connection.m_changesSchema : connection.m_changesRows) = true;
        }
        return SQLITE_OK;
    }

    SqlResult run(sqlite3_stmt* statement, std::size_t maxRows) {
        QueryResult result;
        std::vector<unsigned> stored;
        int status = SQLITE_ROW;
        while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
            if (isFull(result, maxRows)) {
                result.truncated = true;
                break;
            }
            Row& row = result.rows.emplace_back(sqlite3_column_count(statement));
            stored.resize(row.size());
            for (int i = 0; i < std::ssize(row); ++i) {
                stored[i] |= (1U << sqlite3_column_type(statement, i)) & ~(1U << SQLITE_NULL);
                row[i] = cellText(statement, i);
            }
        }
        if (status != SQLITE_ROW && status != SQLITE_DONE)
            return lastError();
        stored.resize(sqlite3_column_count(statement));
        for (int i = 0; i < std::ssize(stored); ++i) {
            const char* declared = sqlite3_column_decltype(statement, i);
            const std::string type = declared ? declared : "";
            result.columns.push_back(
                {sqlite3_column_name(statement, i), kindOfValues(type, stored[i]), type});
        }
        if (m_changesRows && !m_changesSchema)
            result.rowsAffected = sqlite3_changes64(m_database.get());
        return result;
    }

    tl::unexpected<SqlError> lastError() const {
        if (m_stop.stop_requested())
            return stoppedError();
        const bool busy = sqlite3_errcode(m_database.get()) == SQLITE_BUSY;
        return tl::unexpected(SqlError{.kind = busy ? SqlError::Kind::Transient : SqlError::Kind::Other,
                                       .message = maskSecrets(sqlite3_errmsg(m_database.get()))});
    }

    std::stop_token m_stop;
    bool m_changesRows = false;
    bool m_changesSchema = false;
    SqliteDatabase m_database;
};

/// Reads the file, so that one that is no database fails here. A new one gets write-ahead logging, under
/// which readers never wait; an existing one keeps the mode that its owner chose.
tl::expected<void, SqlError> prepareSqliteSession(Connection& connection, Access access,
                                                  const std::stop_token& stop) {
    TRY_ASSIGN(const auto pages, connection.execute("pragma page_count", stop));
    // Sorts and stages spill to files past the cache, and Debian's build would blank a stage to drop it.
    TRY(connection.execute(
        "pragma cache_size = -16000; pragma temp.cache_size = -16000; pragma temp.secure_delete = off",
        stop));
    if (access == Access::Read)
        TRY(connection.execute("pragma query_only = on", stop));
    else if (pages.rows.front().front() == "0")
        // Of two sessions that do this at once, one may be refused without waiting.
        if (auto set = connection.execute("pragma journal_mode = wal", stop);
            !set && set.error().kind != SqlError::Kind::Transient)
            return tl::unexpected(set.error());
    return {};
}

} // namespace

Result<std::unique_ptr<Connection>> connectSqlite(const std::filesystem::path& file, Access access,
                                                  std::stop_token stop) {
    const auto refuse = [&](std::string_view reason) {
        return fail(fmt::format("cannot open the SQLite database {}: {}", file.string(), reason),
                    "Check the target's path in profiles.yml.");
    };
    std::error_code ignored;
    const bool absent = access == Access::Read && !std::filesystem::exists(file, ignored);
    if (access == Access::Write)
        std::filesystem::create_directories(file.parent_path(), ignored);
    // Even a reader opens for writing, as only then can it recover from a writer's crash.
    const int flags =
        SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (access == Access::Write ? SQLITE_OPEN_CREATE : 0);
    const std::u8string name = absent ? u8":memory:" : file.u8string();
    sqlite3* handle = nullptr;
    const int status = sqlite3_open_v2(reinterpret_cast<const char*>(name.c_str()), &handle, flags, nullptr);
    SqliteDatabase database(handle, sqlite3_close_v2);
    if (status != SQLITE_OK)
        return refuse(sqlite3_errstr(status));
    auto connection = std::make_unique<SqliteConnection>(std::move(database));
    if (const auto prepared = prepareSqliteSession(*connection, access, stop); !prepared)
        return refuse(prepared.error().message);
    return connection;
}

} // namespace daybook
