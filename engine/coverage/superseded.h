#pragma once

#include "coverage/counting.h"

namespace daybook {

/// A table whose unique key is also a key of its one input's rows.
struct KeyedCopy {
    Counted input;
    Counted table;
    std::vector<std::string> keys; ///< SQL that holds in both.
    Timeline timeline;
};

/// For each of the batches, the input's rows whose keys the table has in a later batch, up to `last`.
Result<std::map<Batch, std::int64_t>> countSuperseded(const Dialect& dialect, Connection& connection,
                                                      const KeyedCopy& copy, BatchRange batches, Batch last,
                                                      std::stop_token stop);

} // namespace daybook
