#pragma once

#include "batch/timeline.h"

#include <map>

namespace daybook {

/// What one or more relations hold for a batch.
struct Tally {
    std::int64_t rows = 0;
    /// Changes when rows do, as far as the count, `loaded_at_field` and a checksum can show. Empty for no
    /// rows.
    std::string signature;
    bool operator==(const Tally&) const = default;
};

/// Batches with no rows are left out.
using Tallies = std::map<Batch, Tally>;

} // namespace daybook
