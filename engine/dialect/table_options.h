#pragma once

#include "batch/timeline.h"

#include <map>
#include <vector>

namespace daybook {

/// dbt's `partition_by`.
struct Partitioning {
    struct IntegerRange {
        std::int64_t start = 0;
        std::int64_t end = 0;
        std::int64_t interval = 1;
    };

    std::string field;
    std::string dataType = "date"; ///< date, timestamp, datetime or int64
    Grain grain = Grain::Day;
    std::optional<IntegerRange> range;
    bool byIngestionTime = false;
    bool copyPartitions = false;
};

struct Index {
    std::vector<std::string> columns;
    bool unique = false;
    std::string type;
};

/// The configs that shape a table's DDL. A dialect uses those that its warehouse has.
struct TableOptions {
    std::optional<Partitioning> partitioning;
    std::vector<std::string> clusterBy;
    std::vector<Index> indexes;
    bool requirePartitionFilter = false;
    std::optional<int> partitionExpirationDays;
    std::optional<int> hoursToExpiration;
    std::optional<bool> transient;
    bool unlogged = false;
};

/// The grantees of each privilege.
using Grants = std::map<std::string, std::vector<std::string>>;

} // namespace daybook
