#include "shop.h"

namespace daybook::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class MissedDay : public testing::TestWithParam<Engine>, protected SalesShop {
protected:
    MissedDay() : SalesShop(GetParam()) {}

    void SetUp() override {
        expectExit(0, {"run", "-s", "+sales"});
        ASSERT_EQ(warehouse.count("sales"), 10);
        sell(6, 11);
        expectExit(0, {"run", "-s", "+sales"});
        ASSERT_EQ(warehouse.count("sales"), 20);
    }

    Words missing() const { return batchesWhere(json({"status"})["models"][0], "state", "missing"); }
};

TEST_P(MissedDay, IsShownAndFilled) {
    EXPECT_THAT(missing(), ElementsAre("2024-10-06"));
    const nlohmann::json day = json({"status", "-s", "sales"})["models"][0]["batches"][5];
    EXPECT_EQ(day["rows"], 0);
    EXPECT_EQ(day["input_rows"], 2);
    EXPECT_EQ(day["last_attempt"], "succeeded");
    const std::string text = expectExit(1, {"status", "--fail-on-missing"}).out;
    EXPECT_THAT(text, HasSubstr("2024-10  # # # # # M # # # # #\n  missing: 2024-10-06\n"));

    expectExit(0, {"backfill", "--missing"});
    EXPECT_EQ(warehouse.count("sales"), 22);
    EXPECT_THAT(missing(), IsEmpty());
    expectExit(0, {"status", "--fail-on-missing"});
    EXPECT_EQ(expectExit(0, {"backfill", "--missing"}).out, "Nothing to do.\n");
}

TEST_P(MissedDay, IsFilledByDbtsRangeFlags) {
    const auto run =
        json({"run", "-s", "sales", "--event-time-start", "2024-10-06", "--event-time-end", "2024-10-07"});
    EXPECT_THAT(batchesWhere(run["jobs"][0], "outcome", "succeeded"), ElementsAre("2024-10-06"));
    EXPECT_EQ(warehouse.rows("select product from " + warehouse.table("sales") + " where product = 'みかん'")
                  .size(),
              11U);
    EXPECT_EQ(warehouse.count("sales"), 22);
}

TEST_P(MissedDay, SendsTheStatementsThatWerePreviewed) {
    const auto plan = json({"backfill", "-s", "sales", "--batches", "2024-10-06", "--dry-run"});
    EXPECT_THAT(expectExit(0, {"backfill", "--missing", "--dry-run"}).out,
                HasSubstr("-- sales (microbatch), 2024-10-06\n"));
    EXPECT_EQ(warehouse.count("sales"), 20);
    EXPECT_EQ(json({"history"})["runs"].size(), 2U);

    Words previewed;
    for (const auto& step : plan["jobs"][0]["steps"])
        for (const auto& statement : step["statements"])
            previewed.push_back(statement["sql"]);
    ASSERT_GT(previewed.size(), 3U);

    expectExit(0, {"backfill", "-s", "sales", "--batches", "2024-10-06"});
    Words sent;
    const auto log = json({"history", "last"});
    for (const auto& statement : log["jobs"][0]["statements"])
        sent.push_back(statement["sql"]);
    EXPECT_EQ(sent, previewed);
    EXPECT_EQ(warehouse.count("sales"), 22);
}

INSTANTIATE_TEST_SUITE_P(On, MissedDay, testing::ValuesIn(allEngines), testing::PrintToStringParamName());

} // namespace
} // namespace daybook::test
