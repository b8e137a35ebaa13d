#pragma once

#include "dialect/dialect.h"

namespace daybook {

/// An empty table with the columns of `like`, partitioned by ranges of the field.
std::string createRangePartitioned(const Dialect& dialect, const Relation& table, const Relation& like,
                                   std::string_view field);

/// Fills new partitions under a parent of their own, in one pass over the stage, and then exchanges them for
/// the table's. Readers are kept waiting only for the exchange. A partition is named like `sales_20240402`,
/// and keeps the token after that only while the name is taken.
Statements exchangePartitions(const Dialect& dialect, const PartitionWrite& write);

} // namespace daybook
