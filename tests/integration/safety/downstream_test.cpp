#include "shop.h"

#include <fmt/format.h>

namespace daybook::test {
namespace {

/// The hourly model `m` feeds `daily`, which feeds `monthly`. Each passes on id, ts and v.
class Downstream : public Shop {
protected:
    Downstream() {
        model(copy, "batch_size='hour'");
        model("select * from {{ ref('m') }}", "", "daily");
        model("select * from {{ ref('daily') }}", "batch_size='month', begin='2024-09-01'", "monthly");
        EXPECT_THAT(project.run(), succeeds());
        sql("update t set v = 1");
    }

    static RunRequest twoHours() {
        RunRequest request = backfillOf("2024-10-02T12,2024-10-04T00");
        request.selection.select = {"m+"};
        return request;
    }
};

SHOP_SUITE(Downstream, allEngines);

TEST_P(Downstream, ChildrenRerunTheBatchesThatOverlap) {
    const Plan plan = project.plan(twoHours());
    std::vector<std::string> batches;
    batches.reserve(plan.jobs.size());
    for (const Job& job : plan.jobs)
        batches.push_back(batchListText(job.batches, job.timeline.value()));
    EXPECT_THAT(batches, ElementsAre("2024-10-02T12,2024-10-04T00", "2024-10-02,2024-10-04", "2024-10"));
    EXPECT_THAT(notes(plan), testing::ContainsRegex("[Ww]iden"));
    EXPECT_THAT(project.run(twoHours()), succeeds());
    EXPECT_THAT(ids("v = 1", "monthly"), ElementsAre(22, 41));
    EXPECT_EQ(ids("true", "monthly"), allIds);
}

TEST_P(Downstream, GoodDaysGoOnWhileABadOneWaits) {
    poison(22);
    EXPECT_THAT(project.run(twoHours()), fails());
    EXPECT_THAT(ids("v = 1", "daily"), ElementsAre(41));
    EXPECT_THAT(ids("v = 1", "monthly"), IsEmpty());
    sql("update t set v = 1");
    EXPECT_THAT(retry(), succeeds());
    EXPECT_THAT(ids("v = 1", "monthly"), ElementsAre(22, 41));
}

TEST_P(Downstream, AHeldBatchHoldsBackOnlyWhatOverlapsIt) {
    sql("delete from t where id = 22");
    EXPECT_THAT(project.run(twoHours()), isHeld());
    EXPECT_THAT(ids("v = 1", "daily"), ElementsAre(41));
    EXPECT_EQ(ids("v = 0", "monthly"), allIds);
}

TEST_P(Downstream, DaysCarryThroughAView) {
    project.model("between", "{{ config(event_time='ts') }} select * from {{ ref('m') }}");
    model("select * from {{ ref('between') }}", "", "daily");
    poison(22);
    EXPECT_THAT(project.run(twoHours()), fails());
    EXPECT_THAT(ids("v = 1", "daily"), ElementsAre(41));
}

TEST_P(Downstream, AChildInAnotherZoneRerunsBothDaysThatOverlap) {
    model("select * from {{ ref('daily') }}", "meta={'daybook_time_zone': 'Asia/Tokyo'}", "monthly");
    const Plan plan = project.plan(
        {.command = Command::Backfill, .selection = {.select = {"daily+"}}, .batchList = "2024-10-02"});
    const Job& child = plan.jobs.at(1);
    EXPECT_TRUE(child.batches.contains(must(child.timeline->parseId("2024-10-02")).first));
    EXPECT_TRUE(child.batches.contains(must(child.timeline->parseId("2024-10-03")).first));
}

} // namespace
} // namespace daybook::test
