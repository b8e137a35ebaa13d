#pragma once

#include "batch/batch_set.h"
#include "plan/tally.h"

namespace daybook {

struct GroupLimits {
    std::int64_t batches = 1;
    /// Input rows: a step of this many takes seconds, so that progress, Stop and resuming stay useful.
    std::int64_t rows = 2'500'000;
    /// Work of over 100,000 rows a thread is spread over this many steps at least.
    int threads = 1;
    /// Steps write one at a time. Where writing is most of the work, the first ones are made smaller, so that
    /// it starts while the others are still being staged.
    bool staggered = false;
};

/// Cuts the batches, in order, into steps of about equal size. A batch that is over the limit stands alone.
std::vector<BatchSet> groupBatches(const BatchSet& batches, const Tallies& inputs, const GroupLimits& limits);

} // namespace daybook
