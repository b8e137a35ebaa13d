#include "base/text.h"
#include "integration/contract/contract.h"

#include <fmt/format.h>

namespace daybook::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Strategies : public Contract, public testing::WithParamInterface<Engine> {
protected:
    Strategies() : Contract(GetParam()) { warehouse.execute("delete from events where id > 4"); }

    void model(std::string_view configs, std::string_view filter = "id >= 4") const {
        project.model("sales",
                      fmt::format("{{{{ config({}) }}}}\nselect * from {{{{ source('raw', 'events') }}}}\n"
                                  "{{% if is_incremental() %}} where {} {{% endif %}} -- end",
                                  configs, filter));
    }

    /// Builds the model, changes every row of the source and adds one, and runs the model again.
    std::string afterTwoRuns() {
        run();
        warehouse.execute("update events set amount = 2;"
                          "insert into events values (5, '2024-04-03', '2024-04-03 00:00:00', 2)");
        run();
        EXPECT_THAT(warehouse.relations(), ElementsAre("events", "sales"));
        return content();
    }
};

TEST_P(Strategies, AViewFollowsItsSource) {
    model("materialized='view'");
    EXPECT_EQ(afterTwoRuns(), "1:2 2:2 3:2 4:2 5:2");
}

TEST_P(Strategies, ATableIsBuiltAnew) {
    model("materialized='table', indexes=[{'columns': ['id'], 'unique': true}]");
    EXPECT_EQ(afterTwoRuns(), "1:2 2:2 3:2 4:2 5:2");
    EXPECT_FALSE(warehouse.connection().execute("insert into sales (id) values (1)"));
}

TEST_P(Strategies, AppendAddsEveryNewRow) {
    model("materialized='incremental', incremental_strategy='append'");
    EXPECT_EQ(afterTwoRuns(), "1:1 2:1 3:1 4:1 4:2 5:2");
}

TEST_P(Strategies, MergeUpdatesByKey) {
    model("materialized='incremental', incremental_strategy='merge', unique_key='id'");
    EXPECT_EQ(afterTwoRuns(), "1:1 2:1 3:1 4:2 5:2");
}

TEST_P(Strategies, MergeSparesExcludedColumns) {
    model("materialized='incremental', incremental_strategy='merge', unique_key=['id', 'created_on'], "
          "merge_exclude_columns=['amount']");
    EXPECT_EQ(afterTwoRuns(), "1:1 2:1 3:1 4:1 5:2");
}

TEST_P(Strategies, DeleteInsertReplacesEveryRowOfAKey) {
    model("materialized='incremental', incremental_strategy='delete+insert', unique_key='created_on'");
    EXPECT_EQ(afterTwoRuns(), "1:1 2:1 4:2 5:2");
}

TEST_P(Strategies, MicrobatchReplacesTheRecentDays) {
    project.source("events", "created_at");
    project.now = "2024-04-03 06:00:00";
    model("materialized='incremental', incremental_strategy='microbatch', event_time='created_at', "
          "begin='2024-04-01', batch_size='day'",
          "1 = 1");
    EXPECT_EQ(afterTwoRuns(), "1:1 2:1 3:2 4:2 5:2");
}

TEST_P(Strategies, AFailedInsertTakesBackItsDelete) {
    model("materialized='incremental', incremental_strategy='delete+insert', unique_key='id'");
    run();
    warehouse.execute(
        "create unique index once on sales (created_at); update events set created_at = '2024-04-01 00:00:00'");
    run({}, Outcome::Failed);
    EXPECT_EQ(content(), "1:1 2:1 3:1 4:1");
}

TEST_P(Strategies, AFailedRebuildLeavesTheTableAndNothingElse) {
    model("materialized='table'");
    run();
    project.model(
        "sales", "{{ config(materialized='table') }} select nothing_here from {{ source('raw', 'events') }}");
    EXPECT_THAT(run({}, Outcome::Failed), HasSubstr("nothing_here"));
    EXPECT_EQ(warehouse.count("sales"), 4);
    EXPECT_THAT(warehouse.relations(), ElementsAre("events", "sales"));
}

TEST_P(Strategies, ASeedKeepsItsText) {
    project.write("seeds/shops.csv", "id,name,opened\n1,\"O'Neil \\ 東京?\",2024-04-01\n2,,\n");
    run({.command = Command::Seed});
    EXPECT_THAT(warehouse.rows("select * from shops order by id"),
                ElementsAre("1|O'Neil \\ 東京?|2024-04-01", "2|NULL|NULL"));
}

TEST_P(Strategies, ASeedsPunctuationStaysText) {
    const std::vector<std::string> cells{R"(say "hi")", R"(\")",        "{a,(b)}", " edge ",
                                         "two\nlines",  "$daybook$ --", R"(\\)"};
    std::string text = "id,name\n";
    for (std::size_t i = 0; i < cells.size(); ++i)
        text += std::to_string(i) + ",\"" + replaceAll(cells[i], "\"", "\"\"") + "\"\n";
    project.write("seeds/shops.csv", text);
    run({.command = Command::Seed});
    EXPECT_EQ(warehouse.rows("select name from shops order by id"), cells);
}

TEST_P(Strategies, ASeedIsNotCutToItsDeclaredType) {
    project.write("seeds/shops.csv", "name\nabcdef\n");
    project.write("seeds/shops.yml", "seeds: [{name: shops, config: {column_types: {name: varchar(3)}}}]");
    const bool keepsAnyLength = GetParam() == Engine::Sqlite;
    run({.command = Command::Seed}, keepsAnyLength ? Outcome::Succeeded : Outcome::Failed);
    if (keepsAnyLength)
        EXPECT_THAT(warehouse.rows("select name from shops"), ElementsAre("abcdef"));
    else
        EXPECT_THAT(warehouse.relations(), ElementsAre("events"));
}

TEST_P(Strategies, OverwriteWithoutPartitionsSaysWhatToAdd) {
    model("materialized='incremental', incremental_strategy='insert_overwrite'");
    EXPECT_THAT(run({}, Outcome::Failed), HasSubstr("partition_by"));
}

INSTANTIATE_TEST_SUITE_P(On, Strategies, testing::ValuesIn(allEngines), testing::PrintToStringParamName());

} // namespace
} // namespace daybook::test
