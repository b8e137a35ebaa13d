#include "shop.h"

namespace daybook::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Demo : public testing::Test, protected Shop {
protected:
    std::map<std::string, nlohmann::json> calendars() const {
        std::map<std::string, nlohmann::json> byName;
        const auto status = json({"status", "--project-dir", "my demo"});
        for (const auto& model : status["models"])
            byName[model["name"]] = model;
        return byName;
    }
};

TEST_F(Demo, HasGapsThatItsReadmesCommandsMend) {
    expectExit(0, {"demo", "my demo"});
    auto models = calendars();
    EXPECT_THAT(batchesWhere(models["daily_sales"], "state", "missing"), ElementsAre("2024-10-02"));
    EXPECT_THAT(batchesWhere(models["daily_sales"], "state", "stale"), ElementsAre("2024-09-21"));
    EXPECT_THAT(batchesWhere(models["daily_deliveries"], "last_attempt", "failed"),
                ElementsAre("2024-09-27"));
    EXPECT_EQ(batchesWhere(models["hourly_visits"], "state", "missing").size(), 3U);
    EXPECT_THAT(batchesWhere(models["daily_visits"], "state", "stale"), ElementsAre("2024-10-06"));

    for (Words command :
         {Words{"backfill", "--missing", "--stale", "-s", "daily_sales"}, Words{"retry"},
          Words{"backfill", "--missing", "-s", "hourly_visits+"},
          Words{"backfill", "--batches", "2024-10-01..2024-10-03", "-s", "partitions"}, Words{"test"}}) {
        command.insert(command.end(), {"--project-dir", "my demo"});
        expectExit(0, command);
    }
    models = calendars();
    EXPECT_EQ(models.size(), 8U);
    for (const auto& [name, calendar] : models)
        for (const char* state : {"missing", "stale", "outdated", "unknown"})
            EXPECT_THAT(batchesWhere(calendar, "state", state), IsEmpty()) << name << " " << state;
}

TEST_F(Demo, ReplacesOnlyAnUneditedDemo) {
    EXPECT_THAT(expectExit(2, {"demo", "."}).err, HasSubstr("Give a new or empty folder"));
    project.folder().write("data/warehouse.sqlite", "mine");
    expectExit(2, {"demo", "data"});
    EXPECT_EQ(project.folder().read("data/warehouse.sqlite"), "mine");

    expectExit(0, {"demo", "my demo"});
    project.now = "2025-03-01 00:00";
    expectExit(0, {"demo", "my demo"});
    EXPECT_THAT(batchesWhere(calendars()["daily_sales"], "state", "missing"), ElementsAre("2025-02-20"));

    project.folder().write("my demo/models/sales/daily_sales.sql", "select 1");
    EXPECT_THAT(expectExit(2, {"demo", "my demo"}).err, HasSubstr("daily_sales.sql"));
    EXPECT_EQ(project.folder().read("my demo/models/sales/daily_sales.sql"), "select 1");
}

} // namespace
} // namespace daybook::test
