#include "connection/bigquery/access_tokens.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/secrets.h"
#include "connection/bigquery/http.h"

#include <QProcess>
#include <fmt/format.h>
#include <openssl/evp.h>
#include <openssl/pem.h>

namespace daybook {
namespace {

using AccessToken = tl::expected<std::string, SqlError>;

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

std::optional<std::string> signRs256(std::string_view text, std::string_view pem) {
    const std::unique_ptr<BIO, decltype(&BIO_free)> source(BIO_new_mem_buf(pem.data(), pem.size()), BIO_free);
    // With no passphrase callback, OpenSSL would prompt on the terminal.
    const auto noPassphrase = [](char*, int, int, void*) { return -1; };
    const std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> key(
        PEM_read_bio_PrivateKey(source.get(), nullptr, noPassphrase, nullptr), EVP_PKEY_free);
    const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    if (!key || EVP_DigestSignInit(context.get(), nullptr, EVP_sha256(), nullptr, key.get()) != 1)
        return std::nullopt;
    std::size_t size = EVP_PKEY_get_size(key.get());
    std::string signature(size, '\0');
    if (EVP_DigestSign(context.get(), reinterpret_cast<unsigned char*>(signature.data()), &size,
                       reinterpret_cast<const unsigned char*>(text.data()), text.size()) != 1)
        return std::nullopt;
    return signature.substr(0, size);
}

AccessToken tokenFromKey(const BigQuerySettings& settings, const std::stop_token& stop) {
    const Result<std::string> text = readTextFile(settings.keyFile);
    if (!text)
        return tokenError(toText(text.error()));
    const auto key = nlohmann::json::parse(*text, nullptr, false);
    const std::string tokenUri = settings.tokenUri.empty() ? textAt(key, "/token_uri") : settings.tokenUri;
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
    if (!signature || tokenUri.empty())
        return tokenError(fmt::format("{} is not a service account's JSON key", settings.keyFile.string()));
    const HttpRequest request{
        QUrl(QString::fromStdString(tokenUri)),
        fmt::format("grant_type=urn%3Aietf%3Aparams%3Aoauth%3Agrant-type%3Ajwt-bearer&assertion={}.{}",
                    signedPart, base64Url(*signature)),
        {{"Content-Type", "application/x-www-form-urlencoded"}}};
    TRY_ASSIGN(const HttpReply reply, exchange(request, {settings.firstWait}, stop));
    if (reply.status != 200)
        return replyError(reply, "sign in to BigQuery");
    return textAt(reply.body, "/access_token");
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
