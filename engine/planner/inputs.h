#pragma once

#include "compile/compiler.h"
#include "coverage/counting.h"

namespace daybook {

struct CountedInput {
    NodeIndex node = 0;
    Counted counted;
    bool exists = true; ///< If not, it counts as having no rows.
};

/// A relation as it stands after FROM: an ephemeral model is its query.
Result<std::string> fromClause(const Manifest& manifest, NodeIndex node, Instant now);

/// The inputs whose rows show what a batched model's batches should hold, in the order in which their counts
/// are combined: a microbatch model's filtered inputs; for insert_overwrite, those with an event_time or else
/// a column named as the partition field.
Result<std::vector<CountedInput>> countedInputs(const Manifest& manifest, NodeIndex model, Catalog& catalog,
                                                Connection& connection, Instant now, std::stop_token stop);

/// Each input's counts in the batches, taken in the model's zone.
Result<std::vector<Counts>> countInputs(const Dialect& dialect, Connection& connection,
                                        const std::vector<CountedInput>& inputs, const Timeline& timeline,
                                        const BatchSet& batches, std::stop_token stop);

} // namespace daybook
