#include "dialect/snowflake/snowflake_session.h"

#include "dialect/standard/odbc_target.h"
#include "sql/scanner.h"

namespace daybook {
namespace {

/// The driver takes one statement a call.
class SnowflakeConnection final : public Connection {
public:
    explicit SnowflakeConnection(std::unique_ptr<Connection> odbc) : m_odbc(std::move(odbc)) {}

    SqlResult execute(std::string_view sql, std::stop_token stop, std::size_t maxRows) override {
        const auto statements = sql::splitStatements(sql, sql::Flavour::Snowflake);
        SqlResult result;
        for (const std::string_view statement : statements) {
            TRY_ASSIGN(result, m_odbc->execute(statement, stop, maxRows));
        }
        return result;
    }

private:
    std::unique_ptr<Connection> m_odbc;
};

} // namespace

Result<std::string> snowflakeConnectionString(const Target& target) {
    const std::string account = target.value({"account"});
    if (account.empty() && target.value({"odbc_dsn", "host"}).empty())
        return targetError(target, "the Snowflake target names no account", "Set account.");
    if (!target.value({"private_key"}).empty())
        return targetError(target, "Daybook cannot sign in to Snowflake with a private_key in the profile",
                           "Save the key to a file, and set private_key_path.");
    if (!target.value({"oauth_client_id"}).empty())
        return targetError(target, "Daybook cannot sign in to Snowflake with a refresh token",
                           "Give an access token as token, without oauth_client_id, or use a key pair.");
    const std::string keyFile = target.path("private_key_path").string();
    const std::string authenticator = keyFile.empty() ? target.value({"authenticator"}) : "SNOWFLAKE_JWT";
    const auto plain = [&](std::string_view key) { return odbcValue(target.value({key})); };
    return odbcConnectionString(
        target,
        {{"server",
          odbcValue(target.value({"host"}, account.empty() ? "" : account + ".snowflakecomputing.com"))},
         {"port", plain("port")},
         {"uid", plain("user")},
         {"pwd", plain("password")},
         {"AUTHENTICATOR", odbcValue(authenticator)},
         {"PRIV_KEY_FILE", odbcValue(keyFile)},
         {"PRIV_KEY_FILE_PWD", plain("private_key_passphrase")},
         {"token", plain("token")},
         {"database", plain("database")},
         {"schema", plain("schema")},
         {"warehouse", plain("warehouse")},
         {"role", plain("role")},
         {"CLIENT_SESSION_KEEP_ALIVE", plain("client_session_keep_alive")}});
}

Result<std::unique_ptr<Connection>> connectSnowflake(const Dialect& dialect, std::stop_token stop) {
    const Target& target = dialect.target();
    TRY_ASSIGN(std::string connectionString, snowflakeConnectionString(target));
    // Otherwise a failed INSERT leaves the transaction open, with its DELETE waiting to be committed.
    Statements setup{"alter session set autocommit = true, transaction_abort_on_error = true"};
    if (const std::string tag = target.value({"query_tag"}); !tag.empty())
        setup.push_back("alter session set query_tag = " + dialect.literal(tag));
    constexpr std::chrono::minutes timeToUseABrowser(2);
    TRY_ASSIGN(auto odbc, openOdbcTarget(target, {std::move(connectionString), timeToUseABrowser}, setup,
                                         std::move(stop)));
    return std::make_unique<SnowflakeConnection>(std::move(odbc));
}

} // namespace daybook
