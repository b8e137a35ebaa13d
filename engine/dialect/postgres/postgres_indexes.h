#pragma once

#include "dialect/dialect.h"

namespace daybook {

/// For `Dialect::createIndex`.
std::string createPostgresIndex(const Dialect& dialect, const Relation& table, const Index& index);

/// For `Dialect::indexBlocks`: a block range index on those of the columns that no index serves.
std::string indexPostgresBlocks(const Dialect& dialect, const Relation& table,
                                std::span<const std::string> columns);

/// For `Dialect::indexNeed`.
Result<IndexNeed> postgresIndexNeed(const Dialect& dialect, Connection& connection, const Relation& table,
                                    std::span<const std::string> columns, std::stop_token stop);

} // namespace daybook
