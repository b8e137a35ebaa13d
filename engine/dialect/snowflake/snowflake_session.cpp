#include "dialect/snowflake/snowflake_session.h"

#include "base/text.h"
#include "connection/cloud/oauth.h"
#include "connection/cloud/private_key.h"
#include "connection/cloud/secret_file.h"
#include "dialect/standard/odbc_target.h"
#include "sql/scanner.h"

#include <QByteArray>
#include <fmt/format.h>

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

/// As in dbt, an account's underscores are hyphens in its address.
std::string snowflakeHost(const Target& target) {
    const std::string account = replaceAll(target.value({"account"}), "_", "-");
    return target.value({"host"}, account.empty() ? "" : account + ".snowflakecomputing.com");
}

struct SnowflakeKey {
    std::string file; ///< Empty where the target has no key.
    std::string passphrase;
};

/// `private_key` is PEM, or DER in base64. Only since version 4 does the driver take a key in the connection
/// string.
Result<SnowflakeKey> snowflakeKey(const Target& target) {
    SnowflakeKey saved{target.path("private_key_path").string(), target.value({"private_key_passphrase"})};
    const QByteArray written = QByteArray::fromStdString(target.value({"private_key"})).trimmed();
    if (written.isEmpty())
        return saved;
    if (!saved.file.empty())
        return targetError(target, "the target has both private_key and private_key_path",
                           "Keep one of them.");
    const auto pem =
        decryptedPem((written.startsWith('-') ? written : QByteArray::fromBase64(written)).toStdString(),
                     saved.passphrase);
    if (!pem)
        return targetError(target, "private_key cannot be read",
                           "Give an RSA key in PEM, or in DER as base64, and check private_key_passphrase.");
    TRY_ASSIGN(const auto file, secretFile(*pem));
    return SnowflakeKey{file.string()};
}

/// With a client's id and secret, `token` is a refresh token.
Result<std::string> snowflakeToken(const Target& target, const std::stop_token& stop) {
    const std::string id = target.value({"oauth_client_id"});
    const std::string secret = target.value({"oauth_client_secret"});
    if (target.value({"authenticator"}) != "oauth" || id.empty() || secret.empty())
        return target.value({"token"});
    const auto token = requestToken(
        {.service = "Snowflake",
         .url = fmt::format("{}://{}:{}/oauth/token-request", target.value({"protocol"}, "https"),
                            snowflakeHost(target), target.value({"port"}, "443")),
         .form = {{"grant_type", "refresh_token"}, {"refresh_token", target.value({"token"})}},
         .client = id + ":" + secret},
        stop);
    if (!token)
        return targetError(
            target, token.error().message,
            "Check oauth_client_id and oauth_client_secret, and that the refresh token has not expired.");
    return *token;
}

} // namespace

Result<std::string> snowflakeConnectionString(const Target& target, const std::stop_token& stop) {
    if (snowflakeHost(target).empty() && target.value({"odbc_dsn"}).empty())
        return targetError(target, "the Snowflake target names no account", "Set account.");
    TRY_ASSIGN(const SnowflakeKey key, snowflakeKey(target));
    TRY_ASSIGN(const std::string token, snowflakeToken(target, stop));
    const std::string named = target.value({"authenticator"});
    // dbt's `jwt` is an access token from another provider.
    const std::string authenticator = !key.file.empty() ? "SNOWFLAKE_JWT" : named == "jwt" ? "oauth" : named;
    const std::string proxy = target.value({"proxy_host"});
    const auto plain = [&](std::string_view name) { return odbcValue(target.value({name})); };
    return odbcConnectionString(
        target, {{"server", odbcValue(snowflakeHost(target))},
                 {"port", plain("port")},
                 {"uid", plain("user")},
                 {"pwd", plain("password")},
                 {"AUTHENTICATOR", odbcValue(authenticator)},
                 {"PRIV_KEY_FILE", odbcValue(key.file)},
                 {"PRIV_KEY_FILE_PWD", odbcValue(key.passphrase)},
                 {"token", odbcValue(token)},
                 // Otherwise every connection of a run would prompt the user.
                 {"CLIENT_STORE_TEMPORARY_CREDENTIAL", authenticator == "externalbrowser" ? "true" : ""},
                 {"CLIENT_REQUEST_MFA_TOKEN", authenticator == "username_password_mfa" ? "true" : ""},
                 {"proxy", proxy.empty() ? "" : odbcValue(proxy + ":" + target.value({"proxy_port"}, "80"))},
                 {"database", plain("database")},
                 {"schema", plain("schema")},
                 {"warehouse", plain("warehouse")},
                 {"role", plain("role")},
                 {"CLIENT_SESSION_KEEP_ALIVE", plain("client_session_keep_alive")}});
}

Result<std::unique_ptr<Connection>> connectSnowflake(const Dialect& dialect, std::stop_token stop) {
    const Target& target = dialect.target();
    TRY_ASSIGN(std::string connectionString, snowflakeConnectionString(target, stop));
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
