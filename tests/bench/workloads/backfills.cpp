#include "events.h"

#include <fmt/format.h>

namespace daybook::bench {
namespace {

struct Backfill {
    EventsShape shape;
    std::string select{rowByRow};
    std::string floorSelect = select; ///< Where one pass over all days needs other SQL than one batch does.
    std::string eventTime = "sold_at";
    std::string grain = "day";
    std::optional<double> mostTimesFloor;
    std::optional<double> leastTimesFasterThanDbt; ///< dbt is run only where there is this target.
};

/// Of the first build, and of the same range again.
using Costs = std::array<std::vector<Cost>, 2>;

void buildTwice(const Events& events, const std::string& table, const std::function<Cost()>& build,
                Costs& costs) {
    events.warehouse.execute("drop table if exists " + table);
    std::filesystem::remove_all(events.project.folder().path(".daybook"));
    for (std::vector<Cost>& pass : costs) {
        pass.push_back(build());
        events.settle(table);
        if (table == "target" && pass.size() == 1)
            events.expectRowsOfFloor();
    }
}

std::vector<Measure> measureBackfill(const Events& events, const Backfill& work, const Options& options,
                                     const std::vector<std::string>& command) {
    const std::string allDays = Events::between(work.eventTime, 0, work.shape.days);
    Costs floor;
    Costs daybook;
    Costs dbt;
    for (int repeat = 0; repeat < options.repeats; ++repeat) {
        buildTwice(
            events, "floor_target", [&] { return events.fillFloor(work.floorSelect, allDays); }, floor);
        buildTwice(
            events, "target", [&] { return runCommand(options.cli, events.project, command); }, daybook);
    }
    if (!options.dbt.empty() && work.leastTimesFasterThanDbt) {
        runCommand(options.dbt, events.project, {"parse"});
        buildTwice(events, "target", [&] { return runCommand(options.dbt, events.project, command); }, dbt);
    }
    std::vector<Measure> measures;
    for (const std::size_t pass : {0, 1})
        measures.push_back(
            {.name = pass == 0 ? "first build" : "again",
             .seconds = typical(daybook.at(pass)).seconds,
             .floor = typical(floor.at(pass)).seconds,
             .dbt = dbt.at(pass).empty() ? std::nullopt : std::optional(dbt.at(pass).front().seconds),
             .peakMegabytes = typical(daybook.at(pass)).peakMegabytes,
             .mostTimesFloor = work.mostTimesFloor,
             .leastTimesFasterThanDbt = work.leastTimesFasterThanDbt});
    return measures;
}

Workload::Run microbatch(const Backfill& work) {
    return [work](const Options& options) {
        const Events events(work.shape, options);
        events.microbatchModel(work.select, work.eventTime, work.grain);
        return measureBackfill(events, work, options, events.runAllDays());
    };
}

std::string rankedBy(std::string_view partition) {
    return fmt::format(
        "select id, user_id, amount, sold_at,\n"
        "    row_number() over (partition by {} order by sold_at, id) as nth_of_day\nfrom $events",
        partition);
}

const Workload
    year("year", "365 days of 1,000 rows, indexed source, row by row with a lookup",
         microbatch({.shape = {365, 1'000, true}, .mostTimesFloor = 2.5, .leastTimesFasterThanDbt = 30}));

const Workload
    heavy("heavy", "90 days of 30,000 rows, no index, the same model",
          microbatch({.shape = {90, 30'000}, .mostTimesFloor = 1.5, .leastTimesFasterThanDbt = 15}));

const Workload rollup("rollup", "The source of heavy, totals by day and product",
                      microbatch({.shape = {90, 30'000},
                                  .select = "select cast(sold_at as date) as sold_on, product_id,\n"
                                            "    cast(sold_at as date) || '/' || product_id as id,\n"
                                            "    count(*) as orders, sum(amount) as revenue\n"
                                            "from $events\ngroup by 1, 2",
                                  .eventTime = "sold_on",
                                  .mostTimesFloor = 2,
                                  .leastTimesFasterThanDbt = 10}));

const Workload ranked("ranked", "The source of heavy, a rank that restarts in each batch",
                      microbatch({.shape = {90, 30'000},
                                  .select = rankedBy("user_id"),
                                  .floorSelect = rankedBy("cast(sold_at as date), user_id"),
                                  .mostTimesFloor = 2,
                                  .leastTimesFasterThanDbt = 8}));

const Workload sqlite("sqlite", "year, on SQLite",
                      microbatch({.shape = {365, 1'000, true, test::Engine::Sqlite}}));

const Workload mariaDb("mariadb", "year, on MariaDB",
                       microbatch({.shape = {365, 1'000, true, test::Engine::MariaDb}}));

const Workload hourly("hourly", "2,160 hours of 250 rows, a rank that restarts in each",
                      microbatch({.shape = {90, 6'000, true},
                                  .select = rankedBy("user_id"),
                                  .floorSelect = rankedBy("date_trunc('hour', sold_at), user_id"),
                                  .grain = "hour"}));

const Workload scattered(
    "scattered", "90 days of 10,000 rows whose keys do not grow with time",
    microbatch({.shape = {90, 10'000, true},
                .select = "select id % 1000 * 1000000000 + id / 1000 as id, amount, sold_at from $events"}));

const Workload hashed("hashed", "90 days of 10,000 rows whose keys are MD5 text",
                      microbatch({.shape = {90, 10'000, true},
                                  .select = "select md5(id::text) as id, amount, sold_at from $events"}));

const Workload overwrite("overwrite", "insert_overwrite of 90 days of 10,000 rows", [](const Options& options) {
    const Backfill work{.shape = {90, 10'000}};
    const Events events(work.shape, options);
    events.model(
        "incremental_strategy='insert_overwrite', partition_by={'field': 'sold_at', 'data_type': 'timestamp'}",
        work.select);
    return measureBackfill(events, work, options, {"run"});
});

} // namespace
} // namespace daybook::bench
