#pragma once

#include "dialect/dialect.h"

namespace daybook {

/// One line of `debug`.
struct DebugCheck {
    enum class Verdict { Passed, Warned, Failed };

    std::string subject; ///< Such as "ODBC driver" or "Connection".
    Verdict verdict = Verdict::Passed;
    std::string finding;
    std::string remedy; ///< What to install or change, unless it passed.
};

/// Holds no secret.
struct DebugReport {
    std::vector<std::pair<std::string, std::string>> settings; ///< The target's keys and values.
    std::vector<std::string> drivers;                          ///< The ODBC drivers that are installed.
    std::vector<DebugCheck> checks;

    bool passed() const;
};

/// Finds the target's driver, connects and asks for the server's version. The target need not have been
/// saved. Changes nothing, and blocks until the warehouse answers.
DebugReport debugTarget(const Target& target, std::stop_token stop = {});

/// The report as lines for a terminal.
std::string toText(const DebugReport& report);

} // namespace daybook
