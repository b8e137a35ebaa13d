#include "connection/odbc/odbc_connection.h"

#include "base/pause.h"
#include "base/secrets.h"
#include "base/text.h"
#include "connection/odbc/odbc_rows.h"

#include <algorithm>
#include <array>
#include <future>
#include <mutex>
#include <thread>

namespace daybook {
namespace {

constexpr std::chrono::milliseconds odbcPollInterval(50);

/// Makes a blocking call on a statement, and cancels it if asked to stop. The cancelling has its own thread,
/// as it talks to the server while whoever asked may be the window. It is repeated, as a driver forgets a
/// cancel that arrives just before the statement does.
template <class Call>
SQLRETURN callStoppably(SQLHSTMT statement, const std::stop_token& stop, Call call) {
    std::jthread canceller;
    const std::stop_callback onStop(stop, [&] {
        canceller = std::jthread([statement](const std::stop_token& returned) {
            while (!returned.stop_requested()) {
                SQLCancel(statement);
                pauseFor(odbcPollInterval, returned);
            }
        });
    });
    return call();
}

class OdbcConnection final : public Connection {
public:
    explicit OdbcConnection(OdbcSettings settings) : m_settings(std::move(settings)) {}

    ~OdbcConnection() override {
        // A driver that has noticed an open transaction refuses to disconnect.
        if (m_connected && SQLDisconnect(m_link.get()) == SQL_ERROR) {
            std::ignore = send("rollback", {}, 0);
            SQLDisconnect(m_link.get());
        }
    }

    tl::expected<void, SqlError> connect() {
        SQLSetConnectAttr(m_link.get(), SQL_ATTR_LOGIN_TIMEOUT, odbcNumber(m_settings.loginTimeout.count()),
                          0);
        m_connected = SQL_SUCCEEDED(SQLDriverConnect(m_link.get(), nullptr,
                                                     odbcText(m_settings.connectionString.c_str()), SQL_NTS,
                                                     nullptr, 0, nullptr, SQL_DRIVER_NOPROMPT));
        if (m_connected)
            return {};
        OdbcFault fault = m_link.fault();
        return tl::unexpected(
            SqlError{SqlError::Kind::ConnectionLost, std::move(fault.message), std::move(fault.sqlState)});
    }

    SqlResult execute(std::string_view sql, std::stop_token stop, std::size_t maxRows) override {
        TRY(checkSendable(sql, stop));
        return send(m_settings.protect ? m_settings.protect(sql) : std::string(sql), stop, maxRows);
    }

private:
    SqlResult send(const std::string& text, const std::stop_token& stop, std::size_t maxRows) {
        const OdbcHandle statement(SQL_HANDLE_STMT, m_link);
        SQLHSTMT handle = statement.get();
        if (handle == SQL_NULL_HANDLE)
            return failure(m_link.fault(), text, stop);
        SQLRETURN status = callStoppably(
            handle, stop, [&] { return SQLExecDirect(handle, odbcText(text.c_str()), SQL_NTS); });
        std::optional<QueryResult> result;
        if (status == SQL_NO_DATA) { // a DELETE or UPDATE that matched nothing
            result = QueryResult{.rowsAffected = 0};
            status = callStoppably(handle, stop, [&] { return SQLMoreResults(handle); });
        }
        while (SQL_SUCCEEDED(status) && (result = readOdbcResult(statement, maxRows, stop)))
            status = callStoppably(handle, stop, [&] { return SQLMoreResults(handle); });
        if (status != SQL_NO_DATA)
            return failure(statement.fault(), text, stop);
        return std::move(*result);
    }

    tl::unexpected<SqlError> failure(const OdbcFault& fault, std::string_view sent,
                                     const std::stop_token& stop) const {
        if (stop.stop_requested())
            return stoppedError();
        std::string message = m_settings.explain ? m_settings.explain(fault.message, sent) : fault.message;
        return tl::unexpected(SqlError{kindOf(fault), maskSecrets(std::move(message)), fault.sqlState});
    }

    SqlError::Kind kindOf(const OdbcFault& fault) const {
        SQLUINTEGER dead = SQL_CD_FALSE;
        SQLGetConnectAttr(m_link.get(), SQL_ATTR_CONNECTION_DEAD, &dead, 0, nullptr);
        if (dead == SQL_CD_TRUE || fault.sqlState.starts_with("08") || fault.sqlState.starts_with("57P"))
            return SqlError::Kind::ConnectionLost;
        const bool transient = fault.sqlState == "40001" || fault.sqlState == "40P01" ||
                               std::ranges::count(m_settings.transientCodes, fault.nativeCode) > 0;
        return transient ? SqlError::Kind::Transient : SqlError::Kind::Other;
    }

    OdbcSettings m_settings;
    OdbcHandle m_environment;
    OdbcHandle m_link{SQL_HANDLE_DBC, m_environment};
    bool m_connected = false;
};

} // namespace

tl::expected<std::unique_ptr<Connection>, SqlError> connectOdbc(OdbcSettings settings, std::stop_token stop) {
    using Connected = tl::expected<std::unique_ptr<Connection>, SqlError>;
    TRY(checkSendable(settings.connectionString, stop));
    // SQLDriverConnect cannot be interrupted, so a stop leaves it to end by itself.
    std::packaged_task<Connected()> attempt([settings = std::move(settings)]() -> Connected {
        auto connection = std::make_unique<OdbcConnection>(settings);
        TRY(connection->connect());
        return connection;
    });
    std::future<Connected> outcome = attempt.get_future();
    std::thread thread(std::move(attempt));
    while (outcome.wait_for(odbcPollInterval) != std::future_status::ready) {
        if (stop.stop_requested()) {
            thread.detach();
            return stoppedError();
        }
    }
    thread.join();
    return outcome.get();
}

std::vector<OdbcDriver> installedOdbcDrivers() {
    const OdbcHandle environment;
    std::vector<OdbcDriver> drivers;
    std::array<char, 512> name{};
    std::array<char, 4096> attributes{};
    SQLSMALLINT nameLength = 0;
    SQLSMALLINT length = 0;
    while (SQL_SUCCEEDED(SQLDrivers(environment.get(), drivers.empty() ? SQL_FETCH_FIRST : SQL_FETCH_NEXT,
                                    odbcText(name.data()), name.size(), &nameLength,
                                    odbcText(attributes.data()), attributes.size(), &length))) {
        const std::string pairs =
            toLower({attributes.data(), std::min<std::size_t>(length, attributes.size())});
        drivers.push_back({name.data(), pairs.find("threading=3") != std::string::npos});
    }
    return drivers;
}

} // namespace daybook
