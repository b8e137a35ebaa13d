#pragma once

#include "dialect/dialect.h"
#include "plan/tally.h"

namespace daybook {

/// A relation to count by batch.
struct Counted {
    std::string from; ///< A rendered relation, or an aliased subquery for an ephemeral model.
    TimeColumn time;
    std::string loadedAt;         ///< SQL; its maximum goes into the signature.
    std::vector<Column> checksum; ///< The columns whose hash goes into the signature.
};

struct Counts {
    Tallies batches;
    std::int64_t undated = 0; ///< Rows whose time is NULL or unreadable. Only when no range was given.
};

/// One grouped query, over the range or else the whole relation.
Result<Counts> countBatches(const Dialect& dialect, Connection& connection, const Counted& relation,
                            const Timeline& timeline, std::optional<BatchRange> range, std::stop_token stop);

/// The sum of a model's inputs, in a fixed order, with a signature that covers them all.
Tallies combine(std::span<const Counts> inputs);

} // namespace daybook
