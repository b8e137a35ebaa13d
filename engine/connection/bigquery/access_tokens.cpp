#include "connection/bigquery/access_tokens.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/secrets.h"
#include "connection/cloud/http.h"
#include "connection/cloud/private_key.h"

#include <QProcess>
#include <fmt/format.h>

namespace daybook {
namespace {

tl::unexpected<SqlError> tokenError(std::string_view reason) {
    return tl::unexpected(
        SqlError{.message = maskSecrets(fmt::format("cannot sign in to BigQuery: {}", reason))});
}

std::string base64Url(std::string_view bytes) {
    return QByteArrayView(bytes)
        .toByteArray()
        .toBase64(QByteArray::Base64UrlEncoding | QByteArray::OmitTrailingEquals)
        .toStdString();
}

std::optional<std::string> signedAssertion(const nlohmann::json& key) {
    const std::int64_t now = std::chrono::floor<std::chrono::seconds>(systemNow()).time_since_epoch().count();
    const nlohmann::json claims{{"iss", textAt(key, "/client_email")},
                                {"scope", "https://www.googleapis.com/auth/cloud-platform "
                                          "https://www.googleapis.com/auth/drive"},
                                {"aud", "https://oauth2.googleapis.com/token"},
                                {"iat", now},
                                {"exp", now + 3600}};
    const std::string signedPart =
        base64Url(R"({"alg":"RS256","typ":"JWT"})") + "." + base64Url(claims.dump());
    const auto signature = signRs256(signedPart, textAt(key, "/private_key"));
    return signature ? std::optional(signedPart + "." + base64Url(*signature)) : std::nullopt;
}

AccessToken tokenFromKey(const BigQuerySettings& settings, const std::stop_token& stop) {
    const Result<std::string> text = readTextFile(settings.keyFile);
    if (!text)
        return tokenError(toText(text.error()));
    const auto key = nlohmann::json::parse(*text, nullptr, false);
    TokenRequest request{.service = "BigQuery",
                         .url = settings.tokenUri.empty() ? textAt(key, "/token_uri") : settings.tokenUri,
                         .firstWait = settings.firstWait};
    if (textAt(key, "/type") == "authorized_user")
        request.form = {{"grant_type", "refresh_token"},
                        {"refresh_token", textAt(key, "/refresh_token")},
                        {"client_id", textAt(key, "/client_id")},
                        {"client_secret", textAt(key, "/client_secret")}};
    else if (const auto assertion = signedAssertion(key))
        request.form = {{"grant_type", "urn:ietf:params:oauth:grant-type:jwt-bearer"},
                        {"assertion", *assertion}};
    if (request.form.empty() || request.url.empty())
        return tokenError(fmt::format("{} is not a service account's JSON key", settings.keyFile.string()));
    return requestToken(request, stop);
}

AccessToken tokenFromGcloud(const BigQuerySettings& settings, const std::stop_token& stop) {
    QStringList arguments{"auth", "application-default", "print-access-token", "--quiet"};
    if (!settings.impersonate.empty())
        arguments << QString::fromStdString("--impersonate-service-account=" + settings.impersonate);
    QProcess gcloud;
    gcloud.start(QString::fromStdString(settings.gcloud), arguments, QIODevice::ReadOnly);
    if (!gcloud.waitForStarted())
        return tokenError(
            "gcloud is not installed. Install it and run `gcloud auth application-default login`, "
            "or use method: service-account.");
    while (gcloud.state() != QProcess::NotRunning && !gcloud.waitForFinished(50)) {
        if (stop.stop_requested()) {
            gcloud.kill();
            gcloud.waitForFinished();
            return stoppedError();
        }
    }
    if (gcloud.exitStatus() != QProcess::NormalExit || gcloud.exitCode() != 0)
        return tokenError(gcloud.readAllStandardError().trimmed().toStdString());
    return gcloud.readAllStandardOutput().trimmed().toStdString();
}

} // namespace

AccessToken AccessTokens::get(std::string_view refused, const std::stop_token& stop) {
    const std::lock_guard lock(m_mutex);
    if (m_token.empty() || m_token == refused) {
        TRY_ASSIGN(m_token, m_settings.keyFile.empty() ? tokenFromGcloud(m_settings, stop)
                                                       : tokenFromKey(m_settings, stop));
        registerSecret(m_token);
    }
    return m_token;
}

} // namespace daybook
