#pragma once

#include "dialect/dialect.h"

namespace daybook {

/// A statement that puts the table or view `built` in the place of `live`, which may be absent, and keeps the
/// grants and views on `live`. Of those views, only the `expendable` may be lost.
std::string postgresSwap(const Dialect& dialect, const Relation& live, const Relation& built,
                         std::span<const Relation> expendable);

} // namespace daybook
