#include "dialect/bigquery/bigquery_session.h"

#include "base/text.h"
#include "dialect/bigquery/bigquery_sign_in.h"
#include "dialect/standard/odbc_target.h"

#include <fmt/format.h>

namespace daybook {
namespace {

class BigQueryConnection final : public Connection {
public:
    BigQueryConnection(std::shared_ptr<BigQueryApi> api, ZoneConnector open,
                       std::optional<std::int64_t> byteLimit)
        : m_api(std::move(api)), m_open(std::move(open)), m_byteLimit(byteLimit) {}

    Result<Connection*> odbc(const std::stop_token& stop) {
        std::unique_ptr<Connection>& connection = m_byZone[m_zone];
        if (!connection) {
            TRY_ASSIGN(connection, m_open(m_zone, stop));
        }
        return connection.get();
    }

    SqlResult execute(std::string_view sql, std::stop_token stop, std::size_t maxRows) override {
        if (const auto parts = split(sql, "'");
            parts.size() == 3 && parts[0] == bigQuerySetZone && parts[2].empty()) {
            m_zone = parts[1];
            return {};
        }
        TRY(keepToLimit(sql, stop));
        const Result<Connection*> connection = odbc(stop);
        if (!connection)
            return tl::unexpected(SqlError{SqlError::Kind::ConnectionLost, connection.error().message});
        SqlResult result = (*connection)->execute(sql, std::move(stop), maxRows);
        if (!result && result.error().kind == SqlError::Kind::Other && isConflict(result.error().message))
            result.error().kind = SqlError::Kind::Transient;
        return result;
    }

    SqlResult copyPartitions(const std::vector<PartitionCopy>& copies, std::string_view key,
                             std::stop_token stop) override {
        TRY(m_api->copy(copies, key, stop));
        return {};
    }

    Result<std::optional<QueryEstimate>> estimate(std::string_view sql, std::stop_token stop) override {
        auto tried = m_api->dryRun(sql, stop);
        if (!tried)
            return fail(std::move(tried.error().message));
        return std::move(*tried);
    }

private:
    static bool isConflict(std::string_view message) {
        return message.find("Could not serialize access") != std::string_view::npos ||
               message.find("Exceeded rate limits") != std::string_view::npos;
    }

    /// Not every driver can pass the limit on, so each statement is first tried dry.
    tl::expected<void, SqlError> keepToLimit(std::string_view sql, const std::stop_token& stop) {
        if (!m_byteLimit)
            return {};
        TRY_ASSIGN(const QueryEstimate tried, m_api->dryRun(sql, stop));
        if (tried.bytes <= *m_byteLimit)
            return {};
        return tl::unexpected(
            SqlError{.message = fmt::format("the query would scan {}, and maximum_bytes_billed is {}",
                                            counted(tried.bytes, "byte"), *m_byteLimit)});
    }

    std::shared_ptr<BigQueryApi> m_api;
    ZoneConnector m_open;
    std::optional<std::int64_t> m_byteLimit;
    std::string m_zone = "UTC";
    std::map<std::string, std::unique_ptr<Connection>> m_byZone;
};

/// A driver passes over a keyword that it does not know, and would then act as someone else.
Result<> checkImpersonation(const Target& target, Connection& connection, const std::stop_token& stop) {
    const std::string wanted = target.value({"impersonate_service_account"});
    if (wanted.empty())
        return {};
    TRY_ASSIGN(const auto user, query(connection, "select session_user()", stop));
    if (user.rows.size() == 1 && user.rows[0][0] == wanted)
        return {};
    return targetError(target, fmt::format("the ODBC driver did not act as {}", wanted),
                       "Use Google's ODBC Driver for BigQuery, which can impersonate a service account.");
}

} // namespace

BigQuerySettings bigQuerySettings(const Target& target) {
    return {.project = target.value({"execution_project", "project", "database"}),
            .location = target.value({"location"}),
            .quotaProject = target.value({"quota_project"}),
            .endpoint = target.value({"api_endpoint"}, "https://bigquery.googleapis.com"),
            .keyFile = bigQuerySignIn(target).value_or(BigQuerySignIn()).keyFile,
            .tokenUri = target.value({"token_uri"}),
            .impersonate = target.value({"impersonate_service_account"})};
}

Result<std::string> bigQueryConnectionString(const Target& target, std::string_view zone) {
    TRY_ASSIGN(const BigQuerySignIn signIn, bigQuerySignIn(target));
    const BigQuerySettings settings = bigQuerySettings(target);
    const bool redirected = !target.value({"api_endpoint"}).empty();
    if (settings.project.empty())
        return targetError(target, "the BigQuery target names no project", "Set project.");
    return odbcConnectionString(
        target,
        {{"Catalog", odbcValue(settings.project)},
         {"OAuthMechanism", signIn.mechanism},
         {"KeyFilePath", odbcValue(signIn.keyFile.string())},
         {"SessionLocation", odbcValue(settings.location)},
         {"PrivateServiceConnectUris", redirected ? odbcValue("BIGQUERY=" + settings.endpoint) : ""},
         {"ServiceAccountImpersonationEmail", odbcValue(settings.impersonate)},
         {"QuotaProjectId", odbcValue(settings.quotaProject)},
         {"MaximumBytesBilled", odbcValue(target.value({"maximum_bytes_billed"}))}},
        {{"SQLDialect", "1"}, {"QueryProperties", zone == "UTC" ? "" : fmt::format("time_zone={}", zone)}});
}

ZoneConnector bigQueryOdbc(const Target& target) {
    return [target](std::string_view zone, std::stop_token stop) -> Result<std::unique_ptr<Connection>> {
        TRY_ASSIGN(std::string connectionString, bigQueryConnectionString(target, zone));
        TRY_ASSIGN(auto connection,
                   openOdbcTarget(target, {std::move(connectionString), std::chrono::minutes(1)}, {}, stop));
        TRY(checkImpersonation(target, *connection, stop));
        return connection;
    };
}

Result<std::unique_ptr<Connection>> connectBigQuery(const Target& target, std::shared_ptr<BigQueryApi> api,
                                                    ZoneConnector open, std::stop_token stop) {
    const std::string limit = target.value({"maximum_bytes_billed"}, "0");
    const auto bytes = parseInteger(limit);
    if (!bytes || *bytes < 0)
        return targetError(target, fmt::format("maximum_bytes_billed is '{}'", limit),
                           "Give a whole number of bytes.");
    auto connection = std::make_unique<BigQueryConnection>(std::move(api), std::move(open),
                                                           *bytes > 0 ? bytes : std::nullopt);
    TRY(connection->odbc(stop));
    return connection;
}

} // namespace daybook
