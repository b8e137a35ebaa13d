#pragma once

#include "connection/connection.h"

#include <QUrl>
#include <nlohmann/json.hpp>

#include <chrono>

namespace daybook {

struct HttpRequest {
    QUrl url;
    std::optional<std::string> body; ///< With one it is a POST.
    std::vector<std::pair<std::string, std::string>> headers;
};

struct HttpReply {
    int status = 0;      ///< 0 if there was no answer.
    nlohmann::json body; ///< An empty object unless the answer was a JSON object.
    std::string networkError;
};

/// How patiently a service is asked again. Each wait is twice the one before.
struct Backoff {
    std::chrono::milliseconds first{500};
    int retries = 6;

    /// False if it was stopped. The wait is at most 32 times the first.
    bool wait(int retry, const std::stop_token& stop) const;
};

/// Sends the request until the answer is neither missing, nor a rate limit, nor the server's own fault, or
/// the retries run out. Refuses to send credentials in the clear, other than to this machine.
tl::expected<HttpReply, SqlError> exchange(const HttpRequest& request, const Backoff& backoff,
                                           const std::stop_token& stop);

/// The text at a JSON pointer, or empty if there is none.
std::string textAt(const nlohmann::json& document, const char* pointer);

/// The error that a reply of Google's or Snowflake's stands for.
tl::unexpected<SqlError> replyError(const HttpReply& reply, std::string_view doing);

} // namespace daybook
