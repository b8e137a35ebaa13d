#pragma once

#include "support/project.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace daybook::test {

using Words = std::vector<std::string>;

/// Two sales a day from 1 to 5 October, a staging view, and a microbatch model `sales` with a lookback of 4.
class SalesShop {
public:
    explicit SalesShop(Engine engine = Engine::Sqlite) : warehouse(engine), project(warehouse) {
        warehouse.execute(fmt::format("create table {} (product text, sold_at {})", warehouse.table("till"),
                                      warehouse.timestampType()));
        sell(1, 5);
        project.source("till");
        project.model("stg_sales", "select product, sold_at from {{ source('raw', 'till') }}");
        project.write("models/staging.yml",
                      "models:\n  - name: stg_sales\n    config: {event_time: sold_at}\n"
                      "    columns: [{name: product, data_tests: [not_null]}]\n");
        project.model("sales", microbatch + "select product, sold_at from {{ ref('stg_sales') }}");
    }

    void sell(int firstDay, int lastDay) const {
        for (int day = firstDay; day <= lastDay; ++day)
            warehouse.execute(fmt::format(
                "insert into {0} values ('りんご', '2024-10-{1:02} 00:00:00'), ('みかん', '2024-10-{1:02} 12:00:00')",
                warehouse.table("till"), day));
    }

    CliResult expectExit(int code, const Words& arguments) const {
        CliResult result = project.cli(arguments);
        EXPECT_EQ(result.exitCode, code) << result;
        return result;
    }

    nlohmann::json json(Words arguments, int code = 0) const {
        arguments.insert(arguments.end(), {"--output", "json"});
        return nlohmann::json::parse(expectExit(code, arguments).out);
    }

    inline static const std::string microbatch = microbatchCall("sold_at", "lookback=4");

    TestWarehouse warehouse;
    TestProject project;
};

/// The ids of those of a calendar's or a job's batches that have this value for the key.
inline Words batchesWhere(const nlohmann::json& owner, const std::string& key, const std::string& value) {
    Words ids;
    for (const auto& batch : owner.at("batches"))
        if (batch.at(key) == value)
            ids.push_back(batch.at("id"));
    return ids;
}

} // namespace daybook::test
