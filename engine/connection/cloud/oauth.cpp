#include "connection/cloud/oauth.h"

#include "base/secrets.h"
#include "base/text.h"
#include "connection/cloud/http.h"

namespace daybook {

AccessToken requestToken(const TokenRequest& request, const std::stop_token& stop) {
    const auto field = [](const auto& pair) {
        return pair.first + "=" + QByteArray::fromStdString(pair.second).toPercentEncoding().toStdString();
    };
    HttpRequest post{QUrl(QString::fromStdString(request.url)),
                     joinMapped(request.form, "&", field),
                     {{"Content-Type", "application/x-www-form-urlencoded"}}};
    if (!request.client.empty())
        post.headers.emplace_back(
            "Authorization", "Basic " + QByteArray::fromStdString(request.client).toBase64().toStdString());
    TRY_ASSIGN(const HttpReply reply, exchange(post, {request.firstWait}, stop));
    std::string token = textAt(reply.body, "/access_token");
    if (token.empty())
        return replyError(reply, "sign in to " + request.service);
    registerSecret(token);
    return token;
}

} // namespace daybook
