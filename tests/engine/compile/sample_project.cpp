#include "sample_project.h"

#include "base/text.h"

#include <fmt/format.h>

namespace daybook::test {

SampleProject::SampleProject() {
    options = {
        .projectDir = scratch.path(), .profilesDir = scratch.path(), .now = utc("2024-10-11 09:00:00")};
    settings("");
    write("profiles.yml", R"(shop:
  target: pg
  outputs:
    pg: {type: postgres, host: 127.0.0.1, user: me, password: hunter2222, dbname: db, schema: an, threads: 3}
    lite: {type: sqlite, path: shop.db, schema: an}
    bq: {type: bigquery, method: oauth, project: proj, dataset: an}
    snow: {type: snowflake, account: acme, user: me, database: db, schema: an}
    duck: {type: duckdb, path: shop.duckdb, schema: an}
)");
}

void SampleProject::write(std::string_view path, std::string_view text) {
    scratch.write(path, text);
    loaded = nullptr;
}

void SampleProject::model(std::string_view name, std::string_view sql) {
    write(fmt::format("models/{}.sql", name), sql);
}

void SampleProject::settings(std::string_view yaml) {
    write("dbt_project.yml", fmt::format("name: shop\nprofile: shop\n{}", yaml));
}

const Manifest& SampleProject::manifest() {
    if (!loaded)
        loaded = must(loadManifest(options));
    return *loaded;
}

NodeIndex SampleProject::indexOf(std::string_view name) {
    for (NodeIndex i = 0; i < manifest().nodes.size(); ++i) {
        if (manifest().node(i).name == name || manifest().node(i).id == name)
            return i;
    }
    throw std::runtime_error(fmt::format("no node {}\n{}", name, problems()));
}

std::string SampleProject::sql(std::string_view name) {
    return QString::fromStdString(compiled(name).sql).simplified().toStdString();
}

std::string SampleProject::rendered(std::string_view text) {
    model("probe", text);
    return sql("probe");
}

std::string SampleProject::errorOf(std::string_view name) {
    const auto result = compileNode(manifest(), indexOf(name), request);
    return result ? "no error" : toText(result.error());
}

std::string SampleProject::problems() {
    return joinMapped(manifest().problems, "\n", [](const Diagnostic& problem) { return toText(problem); });
}

} // namespace daybook::test
