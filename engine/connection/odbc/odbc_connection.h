#pragma once

#include "connection/connection.h"

#include <chrono>

namespace daybook {

/// How to reach a warehouse, and where its driver departs from the others.
struct OdbcSettings {
    std::string connectionString;
    std::chrono::seconds loginTimeout{10};
    /// The driver's own codes for errors that are SqlError::Kind::Transient, where SQLSTATE does not tell.
    std::vector<int> transientCodes;
    /// Gives the text to hand to the driver so that the server reads the statement as it was written.
    std::function<std::string(std::string_view sql)> protect;
    /// Rewords the driver's message about the text that it was handed.
    std::function<std::string(std::string_view message, std::string_view sent)> explain;
};

/// A stop request ends the wait for a server that does not answer.
tl::expected<std::unique_ptr<Connection>, SqlError> connectOdbc(OdbcSettings settings, std::stop_token stop);

struct OdbcDriver {
    std::string name;
    /// The driver manager lets one call through at a time, so that nothing runs side by side or can be
    /// stopped.
    bool serialised = false;
};

std::vector<OdbcDriver> installedOdbcDrivers();

} // namespace daybook
