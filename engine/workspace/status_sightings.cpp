#include "workspace/status_sightings.h"

#include "base/containers.h"
#include "coverage/counting.h"

namespace daybook {
namespace {

/// One batch, now and as it was last known.
struct Review {
    const FreshCounts& fresh;
    const StoredCounts* previous;
    Batch batch;
    const BatchRecord* record;
    Sighting now;

    std::int64_t keysMoved() const { return record ? record->keysMoved : 0; }

    bool lostOnlyMovedKeys(const Tally& before) const {
        const std::int64_t lost = before.rows - now.table.rows;
        return lost > 0 && lost <= keysMoved();
    }

    /// For a build whose inputs were not counted. Taking them from a later look could hide a missed day,
    /// unless they were the same before the build.
    std::optional<Tally> likelyInputs(const Sighting& known) const {
        const bool bracketed =
            previous && previous->at < known.at && inputsAt(*previous, batch) == now.inputs;
        return now.table.rows > 0 || bracketed ? now.inputs : std::nullopt;
    }

    Sighting carriedOn(Sighting known) const {
        if (!known.inputs) {
            known.inputs = likelyInputs(known);
        } else if (now.inputs) {
            // A row whose time was changed upstream leaves its old batch's inputs as its key leaves the
            // table.
            const std::int64_t lost = known.inputs->rows - now.inputs->rows;
            const bool followedKeys =
                lostOnlyMovedKeys(known.table) && lost > 0 && lost <= known.table.rows - now.table.rows;
            if (followedKeys || sameRows(*known.inputs, *now.inputs))
                known.inputs = now.inputs;
        }
        known.table = now.table;
        if (known.sqlDigest.empty())
            known.sqlDigest = now.sqlDigest;
        return known;
    }

    bool stillHolds(const Build& build) const {
        if (fresh.replacesWindows)
            return build.rows == now.table.rows || lostOnlyMovedKeys({build.rows});
        return build.rows == 0 || now.table.rows > 0 || !fresh.timeTraced;
    }

    Sighting renewed() const {
        const Sighting* seen = previous ? entryAt(previous->sightings, batch) : nullptr;
        const Build* build = record && record->build ? &*record->build : nullptr;
        if (build && (!seen || seen->at < build->at)) {
            const Sighting built{build->inputs, {build->rows}, build->sqlDigest, build->at};
            return stillHolds(*build) ? carriedOn(built) : now;
        }
        if (seen && (sameRows(seen->table, now.table) || lostOnlyMovedKeys(seen->table)))
            return carriedOn(*seen);
        return now;
    }
};

} // namespace

std::map<Batch, Sighting> renewSightings(const FreshCounts& fresh, const StoredCounts* previous,
                                         const BatchRecords& records, const std::string& sqlDigest) {
    const StoredCounts& counts = fresh.counts;
    std::map<Batch, Sighting> sightings;
    const auto review = [&](Batch batch) {
        const BatchRecord* record = entryAt(records, batch);
        if (record && record->build && record->build->at > counts.at)
            return;
        const Sighting now{inputsAt(counts, batch), valueAt(counts.table, batch), sqlDigest, counts.at};
        sightings.emplace_hint(sightings.end(), batch, Review{fresh, previous, batch, record, now}.renewed());
    };
    for (const auto& [batch, tally] : counts.table)
        review(batch);
    for (const auto& [batch, record] : records)
        if (!counts.table.contains(batch))
            review(batch);
    return sightings;
}

} // namespace daybook
