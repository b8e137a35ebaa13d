#pragma once

#include "compile/config.h"

namespace daybook {

/// The vars by which an insert_overwrite model is given these whole partitions. Empty if it names none.
std::map<std::string, std::string> rangeVarsFor(const Batching& batching, BatchRange range);

} // namespace daybook
