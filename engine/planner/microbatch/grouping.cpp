#include "planner/microbatch/grouping.h"

#include "base/containers.h"

#include <algorithm>

namespace daybook {
namespace {

constexpr std::int64_t rowsWorthAThread = 100'000;
/// Each range is a term of the step's WHERE clauses.
constexpr std::size_t maxRangesInStep = 50;

std::int64_t divideUp(std::int64_t total, std::int64_t parts) {
    return (total + parts - 1) / parts;
}

} // namespace

std::vector<BatchSet> groupBatches(const BatchSet& batches, const Tallies& inputs,
                                   const GroupLimits& limits) {
    const auto rowsOf = [&](Batch batch) { return valueAt(inputs, batch).rows; };
    const std::vector<Batch> all = batches.batches();
    std::int64_t total = 0;
    for (const Batch batch : all)
        total += rowsOf(batch);
    const std::int64_t steps = std::max({std::int64_t{1}, divideUp(total, limits.rows),
                                         std::min<std::int64_t>(limits.threads, total / rowsWorthAThread)});
    const auto shareOf = [&](std::int64_t step) {
        return limits.staggered && step <= limits.threads
                   ? divideUp(total * (2 * step - 1), steps * std::min<std::int64_t>(steps, limits.threads))
                   : divideUp(total, steps);
    };

    std::vector<BatchSet> groups;
    std::int64_t rows = 0;
    std::int64_t count = 0;
    for (const Batch batch : all) {
        const std::int64_t more = rowsOf(batch);
        if (groups.empty() || count == limits.batches || groups.back().ranges().size() == maxRangesInStep ||
            (more > 0 && rows > 0 && (rows >= shareOf(std::ssize(groups)) || rows + more > limits.rows))) {
            groups.emplace_back();
            rows = count = 0;
        }
        groups.back().add(batch);
        rows += more;
        ++count;
    }
    return groups;
}

} // namespace daybook
