#pragma once

#include "dialect/target.h"

namespace daybook {

struct BigQuerySignIn {
    std::string mechanism;         ///< The driver's OAuthMechanism.
    std::filesystem::path keyFile; ///< Empty for the application default credentials.
};

/// Refuses by name a `method` that Daybook cannot sign in with.
Result<BigQuerySignIn> bigQuerySignIn(const Target& target);

} // namespace daybook
