#pragma once

#include "dialect/dialect.h"

namespace daybook {

/// A session through MariaDB's or MySQL's driver, in the target's database if that exists.
Result<std::unique_ptr<Connection>> connectMariaDb(const Dialect& dialect, Access access,
                                                   std::stop_token stop);

} // namespace daybook
