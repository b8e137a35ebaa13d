#pragma once

#include "connection/connection.h"

#include <chrono>

namespace daybook {

using AccessToken = tl::expected<std::string, SqlError>;

struct TokenRequest {
    std::string service; ///< For messages.
    std::string url;
    std::vector<std::pair<std::string, std::string>> form;
    std::string client; ///< `id:secret`, where the endpoint wants that as Basic authentication.
    std::chrono::milliseconds firstWait{500};
};

/// Asks an OAuth token endpoint. The token is registered as a secret.
AccessToken requestToken(const TokenRequest& request, const std::stop_token& stop);

} // namespace daybook
