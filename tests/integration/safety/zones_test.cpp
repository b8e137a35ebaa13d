#include "base/text.h"
#include "shop.h"

#include <fmt/format.h>

namespace daybook::test {
namespace {

/// The source `hours` has a row for every hour from 7 to 13 March and from 2 to 4 November 2024.
class Zones : public Shop {
protected:
    Zones() {
        std::vector<std::string> rows;
        for (const auto& [start, days] : {std::pair("2024-03-07", 7), std::pair("2024-11-02", 3)}) {
            for (int hour = 0; hour < 24 * days; ++hour)
                rows.push_back(fmt::format("('{}{}')",
                                           timeText(parseTime(start)->wall + std::chrono::hours(hour)),
                                           on(Engine::MariaDb) ? "" : "+00:00"));
        }
        if (on(Engine::MariaDb))
            sql("set time_zone = '+00:00'");
        sql(fmt::format("create table hours (ts {}); insert into hours values {}",
                        on(Engine::Postgres) ? "timestamptz" : "timestamp null", join(rows, ", ")));
        project.source("hours", "ts");
        project.now = "2024-11-10 00:00:00";
    }

    void setServerZone(std::string_view zone) const {
        sql(fmt::format("alter database {} set timezone = '{}'",
                        warehouse.rows("select current_database()").at(0), zone));
    }

    void hoursModel(std::string_view outputs, std::string_view rest, std::string_view zone,
                    std::string_view grain = "day") const {
        model(fmt::format("select {} from {{{{ source('raw', 'hours') }}}} {}", outputs, rest),
              fmt::format("begin='2024-03-01', batch_size='{}'{}", grain,
                          zone.empty() ? "" : fmt::format(", meta={{'daybook_time_zone': '{}'}}", zone)));
    }

    void dailyCounts(std::string_view zone) const {
        hoursModel("ts::date as ts, count(*) as n", "group by 1", zone);
    }
    std::vector<std::string> counts() const { return warehouse.rows("select n from m order by ts"); }

    std::int64_t rowsAdded(std::string batches) const {
        const std::int64_t before = warehouse.relations().size() > 2 ? warehouse.count("m") : 0;
        EXPECT_THAT(project.run(backfillOf(std::move(batches))), succeeds());
        return warehouse.count("m") - before;
    }
};

SHOP_SUITE(Zones, allEngines);

TEST_P(Zones, DaysHave23To25Hours) {
    hoursModel("ts", "", "America/Los_Angeles");
    EXPECT_THAT(notes(project.plan(backfillOf("2024-03-09"))), HasSubstr("UTC"));
    EXPECT_EQ(rowsAdded("2024-03-09"), 24);
    EXPECT_EQ(rowsAdded("2024-03-10"), 23);
    EXPECT_EQ(rowsAdded("2024-03-11"), 24);
    EXPECT_EQ(rowsAdded("2024-11-03"), 25);
    EXPECT_EQ(rowsAdded("2024-03-09..2024-03-11,2024-11-03"), 0);
}

TEST_P(Zones, TheRepeatedHourIsTwoBatches) {
    hoursModel("ts", "", "America/Los_Angeles", "hour");
    EXPECT_EQ(rowsAdded("2024-11-03T01-08:00"), 1);
    EXPECT_EQ(rowsAdded("2024-11-03T01-07:00"), 1);
    EXPECT_EQ(rowsAdded("2024-11-03T00..2024-11-03T02"), 2);
}

TEST_P(Zones, WallClockTimesAreReadInTheModelsZone) {
    project.now = "2024-10-05 18:00:00";
    build(copy, "meta={'daybook_time_zone': 'America/Los_Angeles'}");
    sql("update t set v = 1");
    EXPECT_THAT(backfill(3), succeeds());
    EXPECT_THAT(ids("v = 1"), ElementsAre(31, 32));
    EXPECT_EQ(ids(), allIds);
}

using ZonesOnPostgres = Zones;
SHOP_SUITE(ZonesOnPostgres, std::array{Engine::Postgres});

TEST_P(ZonesOnPostgres, TheServersDaysAreRefusedUntilTheModelNamesThem) {
    setServerZone("Asia/Tokyo");
    dailyCounts("");
    const RunSummary run = project.run(backfillOf("2024-03-09..2024-03-11"));
    EXPECT_THAT(run, fails());
    EXPECT_THAT(messages(run), HasSubstr("daybook_time_zone"));
    dailyCounts("Asia/Tokyo");
    EXPECT_THAT(project.run(backfillOf("2024-03-09..2024-03-11")), succeeds());
    EXPECT_THAT(counts(), ElementsAre("24", "24", "24"));
}

TEST_P(ZonesOnPostgres, TheModelsZoneBeatsTheServers) {
    setServerZone("Asia/Tokyo");
    dailyCounts("America/Los_Angeles");
    EXPECT_THAT(project.run({.eventTimeStart = "2024-03-09", .eventTimeEnd = "2024-03-12"}), succeeds());
    EXPECT_THAT(counts(), ElementsAre("24", "23", "24"));
}

TEST_P(ZonesOnPostgres, OtherModelsKeepTheServersZone) {
    setServerZone("Asia/Tokyo");
    dailyCounts("America/Los_Angeles");
    project.model(
        "after",
        "{{ config(materialized='table') }} select distinct current_setting('timezone') as zone from {{ ref('m') }}");
    EXPECT_THAT(project.run({.eventTimeStart = "2024-03-09", .eventTimeEnd = "2024-03-12", .threads = 1}),
                succeeds());
    EXPECT_THAT(warehouse.rows("select zone from after"), ElementsAre("Asia/Tokyo"));
}

TEST_P(ZonesOnPostgres, BoundsDoNotDependOnTheServersZone) {
    project.now = "2024-10-05 18:00:00";
    for (const char* zone : {"Asia/Tokyo", "America/Los_Angeles"}) {
        setServerZone(zone);
        for (const char* time : {"ts", "ts::date", "ts at time zone 'UTC'"}) {
            sql(fmt::format(
                "drop table if exists m, typed; create table typed as select id, {} as ts, v from t", time));
            project.source("typed", "ts");
            build("select * from {{ source('raw', 'typed') }}");
            sql("update typed set v = 1");
            EXPECT_THAT(backfill(3), succeeds());
            EXPECT_THAT(ids("v = 1"), ElementsAre(31, 32)) << time << " in " << zone;
            EXPECT_EQ(ids(), allIds) << time << " in " << zone;
        }
    }
}

} // namespace
} // namespace daybook::test
