#include "events.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <fstream>

namespace daybook::bench {
namespace {

/// Takes turns between the floor and a command of Daybook's.
Measure againstFloor(std::string name, const Events& events, const Options& options,
                     const std::function<Cost()>& floor, const std::vector<std::string>& command) {
    std::vector<Cost> floors;
    std::vector<Cost> commands;
    for (int repeat = 0; repeat < options.repeats; ++repeat) {
        floors.push_back(floor());
        commands.push_back(runCommand(options.cli, events.project, command));
    }
    return {.name = std::move(name),
            .seconds = typical(commands).seconds,
            .floor = typical(floors).seconds,
            .peakMegabytes = typical(commands).peakMegabytes};
}

void buildAllDays(const Events& events, const Options& options) {
    events.microbatchModel(rowByRow);
    runCommand(options.cli, events.project, events.runAllDays());
    events.settle("target");
}

/// The first time is shown by itself, as it may pay for the table's index, which the floor is given.
std::vector<Measure> replaceOneDay(int days, const Options& options) {
    const Events events({days, 3'000, true}, options);
    buildAllDays(events, options);
    events.fillFloor(rowByRow, "true");
    events.warehouse.execute("create index on floor_target (sold_at)");
    events.settle("floor_target");
    const std::string day = Events::between("sold_at", days / 2, days / 2 + 1);
    events.warehouse.execute("update events set quantity = quantity + 1 where " + day);
    const auto measure = [&](std::string_view when, const Options& chosen) {
        return againstFloor(fmt::format("{} days, {}", days, when), events, chosen,
                            [&] { return events.fillFloor(fmt::format("{} where {}", rowByRow, day), day); },
                            {"backfill", "--batches", Events::date(days / 2)});
    };
    Options once = options;
    once.repeats = 1;
    const std::vector measures{measure("first time", once), measure("later", options)};
    events.expectRowsOfFloor();
    return measures;
}

const Workload oneDay("one-day", "One day of 3,000 rows, in a short table and in a long one",
                      [](const Options& options) {
                          std::vector measures = replaceOneDay(10, options);
                          std::ranges::copy(replaceOneDay(1'000, options), std::back_inserter(measures));
                          return measures;
                      });

const Workload status("status", "The calendar of 365 days of 3,000 rows", [](const Options& options) {
    const Events events({365, 3'000, true}, options);
    buildAllDays(events, options);
    const std::string count = "select cast(sold_at as date), count(*) from {} group by 1";
    const Measure measure = againstFloor(
        "two tables counted", events, options,
        [&] { return events.timeSql(fmt::format(fmt::runtime(count + ";" + count), "events", "target")); },
        {"status", "--quiet", "--output", "json", "--now", Events::date(364) + " 23:00"});
    const auto calendar = nlohmann::json::parse(events.project.folder().read("command.log"));
    const auto filled =
        std::ranges::count_if(calendar.at("models").at(0).at("batches"), [&](const nlohmann::json& batch) {
            return batch.at("state") == "filled" && batch.at("rows") == options.scaled(3'000);
        });
    if (filled != events.shape.days)
        throw std::runtime_error(fmt::format("status shows {} days as filled", filled));
    return std::vector{measure};
});

/// The floor is the server's own COPY, so the file has to be one that the server's user may read.
const Workload seed("seed", "A seed of 1,000,000 rows", [](const Options& options) {
    using std::filesystem::perms;
    const Events events({1, 1}, options);
    const std::filesystem::path file = events.project.folder().path("seeds/target.csv");
    events.project.write("seeds/target.csv", "id,name,amount,sold_on\n");
    std::ofstream rows(file, std::ios::app);
    for (std::int64_t id = 0; id < options.scaled(1'000'000); ++id)
        rows << fmt::format("{},\"item {}, boxed\",{}.25,{}\n", id, id % 977, id % 100,
                            Events::date(static_cast<int>(id % 365)));
    rows.close();
    for (const auto& path : {file, file.parent_path(), events.project.folder().path()})
        std::filesystem::permissions(path, perms::others_read | perms::others_exec,
                                     std::filesystem::perm_options::add);
    const std::string copy =
        fmt::format("drop table if exists floor_target;"
                    "create table floor_target (id integer, name text, amount float8, sold_on date);"
                    "copy floor_target from {} (format csv, header)",
                    events.warehouse.dialect()->literal(file.string()));
    const Measure measure =
        againstFloor("load", events, options, [&] { return events.timeSql(copy); }, {"seed"});
    events.expectRowsOfFloor();
    return std::vector{measure};
});

} // namespace
} // namespace daybook::bench
