#pragma once

#include "dialect/table_options.h"

/// The clauses that shape a BigQuery table.
namespace daybook {

/// PARTITION BY, CLUSTER BY and OPTIONS, each on a line that it starts.
std::string bigQueryTableClauses(const TableOptions& options);

/// The options of a table's stage: partitioned and clustered alike, as a copy job needs, and gone in 12
/// hours.
TableOptions bigQueryStageOptions(const TableOptions& table);

/// The grain and start of a time partition, from an id such as 20240402.
std::optional<std::pair<Grain, WallTime>> parsePartitionId(std::string_view id);

} // namespace daybook
