#include "base/text.h"
#include "shop.h"

#include <fmt/format.h>

namespace daybook::test {
namespace {

/// The source goes on to 30 October, so that there are enough batches to share steps.
class MergedSteps : public Shop {
protected:
    MergedSteps() {
        std::vector<std::string> rows;
        for (int day = 6; day <= 30; ++day)
            rows.push_back(fmt::format(
                "({0}1, '2024-10-{0:02} 00:00:00', 0), ({0}2, '2024-10-{0:02} 12:00:00', 0)", day));
        sql("insert into t values " + join(rows, ", "));
        project.now = "2024-10-30 18:00:00";
    }

    std::size_t stepsOfBatches() const {
        return std::ranges::count_if(project.plan().jobs.at(0).steps,
                                     [](const Step& step) { return !step.batches.empty(); });
    }

    static constexpr std::string_view ranked =
        "select id, ts, abs(v) as v, row_number() over (order by id) as nth from $t";
};

SHOP_SUITE(MergedSteps, allEngines);

TEST_P(MergedSteps, ThePlanSaysWhatIsMergedOrWhyNot) {
    model();
    EXPECT_EQ(stepsOfBatches(), 1U);
    model(fmt::format("select {} as ts, count(*) as n from $t group by 1", dayOf("ts")), "");
    EXPECT_EQ(stepsOfBatches(), 1U);
    model(copy, "meta={'daybook_merge_batches': 'never'}");
    EXPECT_EQ(stepsOfBatches(), 30U);
    model(ranked, "meta={'daybook_merge_batches': 10}");
    EXPECT_EQ(stepsOfBatches(), 3U);
    model(ranked);
    EXPECT_THAT(notes(project.plan()), HasSubstr("row_number()"));
}

TEST_P(MergedSteps, WhatIsNotProvedRestartsInEachBatch) {
    build(ranked);
    EXPECT_THAT(warehouse.rows("select nth, count(*) from m group by nth order by nth"),
                ElementsAre("1|30", "2|30"));
}

TEST_P(MergedSteps, SoDoesWhatReadsTheBatch) {
    build("select id, ts, {{ model.batch.event_time_start.day if model.batch else 0 }} as v from $t");
    EXPECT_EQ(ids("id - v * 10 in (1, 2)").size(), 60U);
}

TEST_P(MergedSteps, OrReadsTheWindowFromItsConfig) {
    build("{% set start = config.get('__dbt_internal_microbatch_event_time_start') %}"
          "select id, ts, {{ start.day if start else 0 }} as v from $t");
    EXPECT_EQ(ids("id - v * 10 in (1, 2)").size(), 60U);
}

TEST_P(MergedSteps, AnInputReadBothWaysIsWholeWhereItIsRendered) {
    build("select id, ts, (select count(*) from {{ source('raw', 't').render() }} a) as v from $t");
    EXPECT_EQ(ids("v = 60").size(), 60U);
}

TEST_P(MergedSteps, RowsThatStrayIntoANeighbourAreStillRefused) {
    model(fmt::format("select id, case when id = 102 then {} else ts end as ts from $t", shifted(12)), "");
    EXPECT_THAT(project.run(), fails());
    EXPECT_THAT(ids("id in (92, 101, 102, 111)"), ElementsAre(92, 111));
}

TEST_P(MergedSteps, BadAndHeldDaysAreFoundAndTheRestLand) {
    build(ranked);
    for (const std::string_view select :
         {ranked, std::string_view("select id, ts, abs(v) as v, 0 as nth from $t")}) {
        model(select);
        sql("update m set v = 0; delete from t where id in (201, 202); update t set v = 1");
        poison(71);
        poison(292);
        const RunSummary run = backfill(1, 30);
        EXPECT_THAT(run.attempts, testing::UnorderedElementsAre(testing::Pair(Outcome::Succeeded, 27),
                                                                testing::Pair(Outcome::Failed, 2),
                                                                testing::Pair(Outcome::Held, 1)));
        EXPECT_THAT(ids("v = 0"), ElementsAre(71, 72, 201, 202, 291, 292));
        EXPECT_EQ(warehouse.count("m"), 60);
    }
}

TEST_P(MergedSteps, DaysBetweenTheChosenOnesAreLeftAlone) {
    build();
    sql("update t set v = 1");
    EXPECT_THAT(project.run(backfillOf("2024-10-02..2024-10-03,2024-10-09,2024-10-11")), succeeds());
    EXPECT_THAT(ids("v = 1"), ElementsAre(21, 22, 31, 32, 91, 92, 111, 112));
    EXPECT_EQ(warehouse.count("m"), 60);
}

TEST_P(MergedSteps, EachBatchHasItsOwnCounts) {
    build();
    sql("delete from t where id = 31");
    std::vector<std::string> counts;
    project.run(backfillOf("2024-10-02..2024-10-04"), [&](const RunEvent& event) {
        if (const auto* step = std::get_if<StepFinished>(&event)) {
            for (const Attempt& attempt : step->attempts)
                counts.push_back(fmt::format("-{} +{}", attempt.deleted, attempt.inserted));
        }
    });
    EXPECT_THAT(counts, ElementsAre("-2 +2", "-2 +1", "-2 +2"));
}

} // namespace
} // namespace daybook::test
