#pragma once

#include "support/warehouse.h"

namespace daybook::test {

inline constexpr std::string_view serverUser = "tester";
inline constexpr std::string_view serverPassword = "a;b}c%41+d {e";

int freeLoopbackPort();

/// The loopback port of the program's PostgreSQL or MariaDB, which the first call starts. It may not be
/// listening yet. `serverUser` may do anything there.
int serverPort(Engine engine, Tuning tuning);

/// What the server and its set-up have printed.
std::string serverLog(Engine engine, Tuning tuning);

} // namespace daybook::test
