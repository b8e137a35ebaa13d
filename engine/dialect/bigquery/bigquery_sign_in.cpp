#include "dialect/bigquery/bigquery_sign_in.h"

#include "base/files.h"
#include "base/secrets.h"
#include "connection/cloud/secret_file.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <fmt/format.h>

namespace daybook {
namespace {

using KeyFile = Result<std::filesystem::path>;

KeyFile jsonKeyFile(const QJsonObject& key) {
    return secretFile(QJsonDocument(key).toJson().toStdString());
}

/// Google's driver ends a value at a semicolon, even in braces.
KeyFile savedAccountKey(const Target& target) {
    std::filesystem::path path = target.path("keyfile");
    if (path.empty())
        return targetError(target, "the method service-account needs a keyfile",
                           "Set keyfile to the JSON key's path.");
    if (path.string().find(';') == std::string::npos)
        return path;
    return readTextFile(path).and_then(secretFile);
}

/// `keyfile_json` is a mapping, or a key's JSON, perhaps in base64.
KeyFile inlineAccountKey(const Target& target) {
    constexpr std::string_view prefix = "keyfile_json.";
    const QByteArray whole = QByteArray::fromStdString(target.value({"keyfile_json"})).trimmed();
    QJsonObject key =
        QJsonDocument::fromJson(whole.startsWith('{') ? whole : QByteArray::fromBase64(whole)).object();
    for (const auto& [name, value] : target.keys)
        if (name.starts_with(prefix))
            key[QString::fromStdString(name.substr(prefix.size()))] = QString::fromStdString(value);
    // An environment variable holds its line breaks as two characters.
    const QString pem = key.value("private_key").toString().replace("\\n", "\n");
    if (pem.isEmpty() || !key.contains("client_email"))
        return targetError(target, "keyfile_json is not a service account's key",
                           "Give the fields of its JSON file, with private_key and client_email.");
    registerSecret(pem.toStdString());
    key["private_key"] = pem;
    return jsonKeyFile(key);
}

KeyFile refreshTokenKey(const Target& target) {
    QJsonObject key{{"type", "authorized_user"},
                    {"token_uri", QString::fromStdString(
                                      target.value({"token_uri"}, "https://oauth2.googleapis.com/token"))}};
    for (const char* name : {"refresh_token", "client_id", "client_secret"}) {
        if (target.value({name}).empty())
            return targetError(target, fmt::format("the method oauth-secrets needs a {}", name),
                               "The ODBC driver cannot take an access token alone.");
        key[name] = QString::fromStdString(target.value({name}));
    }
    return jsonKeyFile(key);
}

} // namespace

Result<BigQuerySignIn> bigQuerySignIn(const Target& target) {
    const std::string method = target.value({"method"}, "oauth");
    if (method == "oauth")
        return BigQuerySignIn{"3"};
    if (method != "service-account" && method != "service-account-json" && method != "oauth-secrets")
        return targetError(target,
                           fmt::format("Daybook cannot sign in to BigQuery by the method '{}'", method),
                           "Use oauth, oauth-secrets, service-account or service-account-json.");
    if (!target.value({"impersonate_service_account"}).empty())
        return targetError(
            target, fmt::format("Daybook cannot impersonate a service account by the method '{}'", method),
            "Use `method: oauth`, which asks gcloud.");
    TRY_ASSIGN(auto keyFile, method == "oauth-secrets"     ? refreshTokenKey(target)
                             : method == "service-account" ? savedAccountKey(target)
                                                           : inlineAccountKey(target));
    return BigQuerySignIn{method == "oauth-secrets" ? "1" : "0", std::move(keyFile)};
}

} // namespace daybook
