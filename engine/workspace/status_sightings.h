#pragma once

#include "base/containers.h"
#include "workspace/status_counts.h"

namespace daybook {

/// What each batch's rows were made from: its last build or sighting for as long as the table's own rows stay
/// as they were, and else what is seen now, since another tool has rebuilt it. `sqlDigest` may be empty.
std::map<Batch, Sighting> renewSightings(const FreshCounts& fresh, const StoredCounts* previous,
                                         const BatchRecords& records, const std::string& sqlDigest);

inline std::optional<Tally> inputsAt(const StoredCounts& counts, Batch batch) {
    return counts.inputs ? std::optional(valueAt(*counts.inputs, batch)) : std::nullopt;
}

} // namespace daybook
