#include "base/text.h"
#include "shop.h"

namespace daybook::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Demo : public testing::Test {
protected:
    CliResult expectExit(int code, std::string_view workingFolder, const QStringList& arguments) const {
        QProcess process;
        process.setWorkingDirectory(QString::fromStdString(scratch.path(workingFolder)));
        process.start(DAYBOOK_CLI, arguments + QStringList{"--now", now});
        CliResult result = finish(process);
        EXPECT_EQ(result.exitCode, code) << result;
        return result;
    }

    std::map<std::string, nlohmann::json> calendars() const {
        std::map<std::string, nlohmann::json> byName;
        const auto status =
            nlohmann::json::parse(expectExit(0, "my demo/models", {"status", "--output", "json"}).out);
        for (const auto& model : status.at("models"))
            byName[model["name"]] = model;
        return byName;
    }

    Scratch scratch;
    QString now = "2024-10-11 09:00";
};

TEST_F(Demo, HasGapsThatItsReadmesCommandsMend) {
    expectExit(0, "", {"demo", "my demo"});
    auto models = calendars();
    EXPECT_THAT(batchesWhere(models["daily_sales"], "state", "missing"), ElementsAre("2024-10-02"));
    EXPECT_THAT(batchesWhere(models["daily_sales"], "state", "stale"), ElementsAre("2024-09-21"));
    EXPECT_THAT(batchesWhere(models["daily_deliveries"], "last_attempt", "failed"),
                ElementsAre("2024-09-27"));
    EXPECT_EQ(batchesWhere(models["hourly_visits"], "state", "missing").size(), 3U);
    EXPECT_THAT(batchesWhere(models["daily_visits"], "state", "stale"), ElementsAre("2024-10-06"));

    const std::string readme = scratch.read("my demo/README.md");
    for (const std::string_view quoted : split(readme, "`"))
        if (quoted.starts_with("daybook-cli "))
            expectExit(0, "my demo", QString::fromUtf8(quoted).split(' ').mid(1));
    expectExit(0, "my demo", {"test"});
    models = calendars();
    EXPECT_EQ(models.size(), 8U);
    for (const auto& [name, calendar] : models)
        for (const char* state : {"missing", "stale", "outdated", "unknown"})
            EXPECT_THAT(batchesWhere(calendar, "state", state), IsEmpty()) << name << " " << state;
}

TEST_F(Demo, ReplacesOnlyAnUneditedDemo) {
    scratch.write("data/warehouse.sqlite", "mine");
    EXPECT_THAT(expectExit(2, "", {"demo", "data"}).err, HasSubstr("Give a new or empty folder"));
    EXPECT_EQ(scratch.read("data/warehouse.sqlite"), "mine");

    expectExit(0, "", {"demo", "my demo"});
    now = "2025-03-01 00:00";
    expectExit(0, "", {"demo", "my demo"});
    EXPECT_THAT(batchesWhere(calendars()["daily_sales"], "state", "missing"), ElementsAre("2025-02-20"));

    scratch.write("my demo/models/sales/daily_sales.sql", "select 1");
    EXPECT_THAT(expectExit(2, "", {"demo", "my demo"}).err, HasSubstr("daily_sales.sql"));
    EXPECT_EQ(scratch.read("my demo/models/sales/daily_sales.sql"), "select 1");
}

} // namespace
} // namespace daybook::test
