#include "connection/cloud/http.h"

#include "base/pause.h"
#include "base/secrets.h"

#include <QEventLoop>
#include <QHostAddress>
#include <QNetworkAccessManager>
#include <QNetworkReply>
#include <fmt/format.h>

namespace daybook {
namespace {

HttpReply sendOnce(const HttpRequest& request, const std::stop_token& stop) {
    constexpr int timeoutMs = 60'000;
    QNetworkRequest message(request.url);
    message.setTransferTimeout(timeoutMs);
    message.setAttribute(QNetworkRequest::RedirectPolicyAttribute, QNetworkRequest::ManualRedirectPolicy);
    for (const auto& [name, value] : request.headers)
        message.setRawHeader(QByteArray::fromStdString(name), QByteArray::fromStdString(value));
    QNetworkAccessManager network;
    QNetworkReply* reply =
        request.body ? network.post(message, QByteArray::fromStdString(*request.body)) : network.get(message);
    QEventLoop loop;
    QObject::connect(reply, &QNetworkReply::finished, &loop, &QEventLoop::quit, Qt::QueuedConnection);
    const std::stop_callback onStop(
        stop, [reply] { QMetaObject::invokeMethod(reply, &QNetworkReply::abort, Qt::QueuedConnection); });
    loop.exec();

    auto body = nlohmann::json::parse(reply->isOpen() ? reply->readAll().toStdString() : "", nullptr, false);
    const int status = reply->attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
    const bool cutShort = status == 200 && !body.is_object();
    return {cutShort ? 0 : status, body.is_object() ? std::move(body) : nlohmann::json::object(),
            cutShort ? "the answer is not JSON" : reply->errorString().toStdString()};
}

bool isPassing(const HttpReply& reply) {
    return reply.status == 0 || reply.status == 429 || reply.status >= 500 ||
           textAt(reply.body, "/error/errors/0/reason") == "rateLimitExceeded";
}

} // namespace

bool Backoff::wait(int retry, const std::stop_token& stop) const {
    return pauseFor(first * (1 << std::min(retry, 5)), stop);
}

tl::expected<HttpReply, SqlError> exchange(const HttpRequest& request, const Backoff& backoff,
                                           const std::stop_token& stop) {
    const QString host = request.url.host();
    const bool local = host == "localhost" || QHostAddress(host).isLoopback();
    if (request.url.scheme() != "https" && !(local && request.url.scheme() == "http"))
        return tl::unexpected(SqlError{
            .message = fmt::format("{} is not an https address", request.url.toString().toStdString())});
    for (int retry = 0; !stop.stop_requested(); ++retry) {
        HttpReply reply = sendOnce(request, stop);
        if (!isPassing(reply) || (retry == backoff.retries && !stop.stop_requested()))
            return reply;
        backoff.wait(retry, stop);
    }
    return stoppedError();
}

std::string textAt(const nlohmann::json& document, const char* pointer) {
    const nlohmann::json::json_pointer place(pointer);
    return document.contains(place) && document[place].is_string() ? document[place].get<std::string>() : "";
}

tl::unexpected<SqlError> replyError(const HttpReply& reply, std::string_view doing) {
    std::string reason = textAt(reply.body, "/error/message") + textAt(reply.body, "/error_description") +
                         textAt(reply.body, "/message");
    if (reason.empty())
        reason = reply.networkError;
    return tl::unexpected(
        SqlError{.kind = isPassing(reply) ? SqlError::Kind::Transient : SqlError::Kind::Other,
                 .message = maskSecrets(fmt::format("cannot {}: {}", doing, reason))});
}

} // namespace daybook
