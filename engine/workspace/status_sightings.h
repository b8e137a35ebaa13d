#pragma once

#include "workspace/status_counts.h"

namespace daybook {

/// What each batch's rows were made from: its last build or sighting for as long as the table's own rows stay
/// as they were, and else what is seen now, since another tool has rebuilt it. `sqlDigest` may be empty.
std::map<Batch, Sighting> renewSightings(const FreshCounts& fresh, const StoredCounts* previous,
                                         const BatchRecords& records, const std::string& sqlDigest);

/// Null if the map lacks the batch.
template <class T>
const T* entryAt(const std::map<Batch, T>& entries, Batch batch) {
    const auto found = entries.find(batch);
    return found == entries.end() ? nullptr : &found->second;
}

inline Tally tallyAt(const Tallies& tallies, Batch batch) {
    const Tally* found = entryAt(tallies, batch);
    return found ? *found : Tally();
}

inline std::optional<Tally> inputsAt(const StoredCounts& counts, Batch batch) {
    return counts.inputs ? std::optional(tallyAt(*counts.inputs, batch)) : std::nullopt;
}

} // namespace daybook
