#include "harness/bench.h"
#include "harness/command.h"
#include "harness/wide_project.h"

#include <fmt/format.h>

namespace daybook::bench {
namespace {

/// With nothing kept from an earlier command.
Measure timeCold(const test::TestProject& project, const Options& options, const std::string& command) {
    std::vector<Cost> costs;
    for (int repeat = 0; repeat < options.repeats; ++repeat) {
        for (const char* kept : {"target", ".daybook"})
            std::filesystem::remove_all(project.folder().path(kept));
        costs.push_back(runCommand(options.cli, project, {command}));
    }
    return {.name = command,
            .seconds = typical(costs).seconds,
            .peakMegabytes = typical(costs).peakMegabytes,
            .mostMegabytes = 100};
}

void checkCompiled(const test::TestProject& project, const Options& options, std::int64_t models) {
    for (std::int64_t n = 0; n < models; ++n) {
        const std::string path = fmt::format("/compiled/shop/models/layer{}/m{}.sql", n / 100, n);
        const std::string sql = project.folder().read("target" + path);
        if (sql.find(fmt::format("round(b.amount / 100.0, 4) as CREDIT_{}\n", n)) == std::string::npos ||
            (!options.dbt.empty() && sql != project.folder().read("dbt_target" + path)))
            throw std::runtime_error(fmt::format("m{} was compiled wrongly:\n{}", n, sql));
    }
}

const Workload
    wide("wide", "Cold parse, and compile, of 2,000 models and 2,000 tests", [](const Options& options) {
        const test::TestWarehouse warehouse(test::Engine::Postgres, test::Tuning::Defaults);
        test::TestProject project(warehouse);
        const std::int64_t models = options.scaled(2'000);
        writeWideProject(project, models);
        std::vector measures{timeCold(project, options, "parse"), timeCold(project, options, "compile")};
        measures[0].leastTimesFasterThanDbt = 100;
        measures[1].leastTimesFasterThanDbt = 30;
        for (Measure& measure : measures) {
            if (!options.dbt.empty())
                measure.dbt =
                    runCommand(options.dbt, project, {measure.name, "--target-path", "dbt_target"}).seconds;
        }
        checkCompiled(project, options, models);
        return measures;
    });

} // namespace
} // namespace daybook::bench
