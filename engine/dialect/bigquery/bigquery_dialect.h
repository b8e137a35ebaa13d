#pragma once

#include "dialect/dialect.h"

namespace daybook {

std::shared_ptr<const Dialect> makeBigQueryDialect(const Target& target);

} // namespace daybook
