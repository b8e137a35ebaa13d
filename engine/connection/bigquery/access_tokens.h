#pragma once

#include "connection/bigquery/bigquery_api.h"
#include "connection/cloud/oauth.h"

#include <mutex>

namespace daybook {

/// Google access tokens, kept until the service refuses them. Safe from any thread.
class AccessTokens {
public:
    explicit AccessTokens(BigQuerySettings settings) : m_settings(std::move(settings)) {}

    /// A token other than the one that was `refused`. It is registered as a secret.
    AccessToken get(std::string_view refused, const std::stop_token& stop);

private:
    BigQuerySettings m_settings;
    std::mutex m_mutex;
    std::string m_token;
};

} // namespace daybook
