#include "planner/microbatch/grouping.h"

#include <gmock/gmock.h>

namespace daybook::test {
namespace {

using testing::ElementsAre;

std::vector<std::int64_t> stepSizes(std::int64_t batches, std::int64_t rowsEach, const GroupLimits& limits) {
    Tallies inputs;
    for (Batch batch = 0; batch < batches; ++batch)
        inputs[batch].rows = rowsEach;
    std::vector<std::int64_t> sizes;
    for (const BatchSet& step : groupBatches(BatchSet({0, batches - 1}), inputs, limits))
        sizes.push_back(step.size());
    return sizes;
}

TEST(Grouping, SmallWorkIsOneStep) {
    EXPECT_THAT(stepSizes(30, 10, {.batches = 1000, .threads = 4}), ElementsAre(30));
    EXPECT_THAT(stepSizes(30, 0, {.batches = 1000, .threads = 4}), ElementsAre(30));
}

TEST(Grouping, LargeWorkIsSpreadOverTheThreads) {
    EXPECT_THAT(stepSizes(40, 20'000, {.batches = 1000, .threads = 4}), ElementsAre(10, 10, 10, 10));
}

TEST(Grouping, StaggeredStepsStartSmall) {
    EXPECT_THAT(stepSizes(40, 20'000, {.batches = 1000, .threads = 4, .staggered = true}),
                ElementsAre(3, 8, 13, 16));
}

TEST(Grouping, AStepIsBoundedByRowsAndByBatches) {
    EXPECT_THAT(stepSizes(3, 30'000'000, {.batches = 1000}), ElementsAre(1, 1, 1));
    EXPECT_THAT(stepSizes(5, 1'000'000, {.batches = 1000}), ElementsAre(2, 2, 1));
    EXPECT_THAT(stepSizes(7, 1, {.batches = 3}), ElementsAre(3, 3, 1));
}

TEST(Grouping, ScatteredBatchesShareAStep) {
    BatchSet batches({0, 1});
    batches.add(5);
    EXPECT_THAT(groupBatches(batches, {}, {.batches = 10}), ElementsAre(batches));
}

} // namespace
} // namespace daybook::test
