#include "shop.h"

#include <QScopeGuard>

namespace daybook::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Commands : public testing::Test, protected SalesShop {};

TEST_F(Commands, ParseAndListReadTheProject) {
    EXPECT_EQ(expectExit(0, {"parse"}).out, "shop has 2 models, 1 source, 1 test.\n");
    EXPECT_EQ(expectExit(0, {"ls", "-s", "+sales", "--exclude", "resource_type:test"}).out,
              "shop.sales\nshop.stg_sales\nsource:shop.raw.till\n");
    EXPECT_EQ(expectExit(0, {"ls", "--resource-type", "test", "--output", "name"}).out,
              "not_null_stg_sales_product\n");
    EXPECT_EQ(json({"ls", "-s", "sales"})["depends_on"]["nodes"][0], "model.shop.stg_sales");
    EXPECT_THAT(warehouse.relations(), ElementsAre("till"));
}

TEST_F(Commands, TakesASelectorByName) {
    project.write("selectors.yml", "selectors: [{name: nightly, definition: {method: fqn, value: sales}}]");
    EXPECT_EQ(expectExit(0, {"ls", "--selector", "nightly"}).out, "shop.sales\n");
    expectExit(2, {"ls", "--selector", "nightly", "-s", "stg_sales"});
}

TEST_F(Commands, AnEmptyFileIsListedButNotRun) {
    project.model("draft", "\xEF\xBB\xBF\r\n");
    project.write("tests/later.sql", "");
    EXPECT_EQ(expectExit(0, {"ls", "-s", "draft", "later", "--output", "name"}).out, "draft\nlater\n");
    EXPECT_EQ(json({"build"})["counts"]["total"], 3);
    EXPECT_THAT(expectExit(0, {"run", "-s", "draft"}).err, HasSubstr("models/draft.sql: the file is empty"));
}

TEST_F(Commands, OfTwoTestsWithOneNameTheLastHasTheCompiledFile) {
    project.write("models/staging.yml",
                  "models:\n- name: stg_sales\n  columns:\n  - name: product\n    data_tests:\n"
                  "    - accepted_values: {values: ['a@@@@']}\n    - accepted_values: {values: ['a&']}\n");
    const auto files = json({"compile", "-s", "resource_type:test"})["files"];
    ASSERT_EQ(files.size(), 2U);
    EXPECT_EQ(files[0]["path"], files[1]["path"]);
    EXPECT_THAT(project.folder().read(
                    "target/compiled/shop/models/staging.yml/accepted_values_stg_sales_product__a_.sql"),
                testing::EndsWith("('a&')"));
}

TEST_F(Commands, CompileWritesAFileABatchAndGoesOnPastABrokenModel) {
    project.model("broken", "select {{ 1 +");
    EXPECT_THAT(expectExit(1, {"compile"}).err, HasSubstr("models/broken.sql:1:8"));
    EXPECT_THAT(project.folder().read("target/compiled/shop/models/sales.sql"),
                AllOf(HasSubstr("stg_sales"), Not(HasSubstr("2024"))));

    const auto files = json({"compile", "-s", "sales", "--event-time-start", "2024-10-06", "--event-time-end",
                             "2024-10-08"})["files"];
    ASSERT_EQ(files.size(), 2U);
    EXPECT_EQ(files[1]["batch"], "2024-10-07");
    EXPECT_EQ(files[1]["sql"],
              project.folder().read("target/compiled/shop/models/sales/sales_2024-10-07.sql"));
    EXPECT_NE(files[0]["sql"], files[1]["sql"]);
}

TEST_F(Commands, CompileAsksTheWarehouseWhatDbtWould) {
    project.model("total",
                  "{{ config(materialized='incremental') }}select '{{ is_incremental() }}' as again, "
                  "{{ run_query('select count(*) from till').rows[0][0] if execute }} as n");
    EXPECT_EQ(expectExit(0, {"compile", "-s", "total"}).out, "select 'False' as again, 10 as n\n");
    expectExit(0, {"run", "-s", "total"});
    EXPECT_THAT(expectExit(0, {"compile", "-s", "total"}).out, HasSubstr("'True'"));
    EXPECT_THAT(expectExit(0, {"compile", "-s", "total", "--full-refresh"}).out, HasSubstr("'False'"));
}

TEST_F(Commands, SeedTestAndBuildGiveDbtsCounts) {
    project.write("seeds/shops.csv", "id,name\n1,駅前\n");
    EXPECT_THAT(expectExit(0, {"seed"}).out, HasSubstr("Done. PASS=1 WARN=0 ERROR=0 SKIP=0 TOTAL=1\n"));
    EXPECT_THAT(expectExit(0, {"build"}).out, HasSubstr("PASS=4 WARN=0 ERROR=0 SKIP=0 TOTAL=4"));
    warehouse.execute("insert into till values (null, '2024-10-10')");
    const CliResult failed = expectExit(1, {"test"});
    EXPECT_THAT(failed.out, HasSubstr("PASS=0 WARN=0 ERROR=1 SKIP=0 TOTAL=1"));
    EXPECT_THAT(failed.err, HasSubstr("not_null_stg_sales_product"));
    EXPECT_THAT(expectExit(1, {"build"}).out, HasSubstr("PASS=2 WARN=0 ERROR=1 SKIP=1 TOTAL=4"));
    const CliResult quiet = expectExit(0, {"run", "--quiet"});
    EXPECT_EQ(quiet.out + quiet.err, "");
}

TEST_F(Commands, RetryTakesWhatFailedAndHistoryKeepsBoth) {
    project.model(
        "sales",
        microbatch + "select json(iif(product = 'bad', '{', '1')) as j, sold_at from {{ ref('stg_sales') }}");
    warehouse.execute("insert into till values ('bad', '2024-10-03 08:00:00')");
    EXPECT_THAT(expectExit(1, {"run"}).err,
                AllOf(HasSubstr("sales 2024-10-03\n"), HasSubstr("malformed JSON")));
    EXPECT_EQ(warehouse.count("sales"), 8);
    warehouse.execute("delete from till where product = 'bad'");
    EXPECT_THAT(batchesWhere(json({"retry"})["jobs"][0], "outcome", "succeeded"), ElementsAre("2024-10-03"));
    EXPECT_EQ(warehouse.count("sales"), 10);

    EXPECT_THAT(expectExit(0, {"history"}).out,
                testing::ContainsRegex("2 .*succeeded.*retry.*\n +1 .*failed.*run"));
    EXPECT_THAT(expectExit(0, {"history", "1"}).out,
                AllOf(HasSubstr("2024-10-03  failed"), HasSubstr("select json(")));
    EXPECT_EQ(json({"history", "--search", "malformed"})["runs"].size(), 1U);
    expectExit(2, {"history", "99"});
    EXPECT_EQ(json({"history", "--prune", "1"})["pruned"], 0);
    EXPECT_EQ(json({"history", "--prune", "0"})["pruned"], 2);
}

TEST_F(Commands, AHeldBatchWaitsForAllowDelete) {
    expectExit(0, {"run"});
    warehouse.execute("delete from till where sold_at like '2024-10-02%'");
    EXPECT_THAT(expectExit(1, {"backfill", "--batches", "2024-10-02..2024-10-03"}).out,
                AllOf(HasSubstr("--allow-delete"), HasSubstr("HELD=1")));
    EXPECT_EQ(warehouse.count("sales"), 10);
    expectExit(0, {"backfill", "--batches", "2024-10-02", "--allow-delete"});
    EXPECT_EQ(warehouse.count("sales"), 8);
}

TEST_F(Commands, NewestFirstTurnsThePlanRound) {
    project.model("sales", microbatchCall("sold_at", "meta={'daybook_merge_batches': 'never'}") +
                               "select * from {{ ref('stg_sales') }}");
    expectExit(0, {"run"});
    Words command{"backfill", "--batches", "2024-10-01,2024-10-04", "--dry-run"};
    EXPECT_EQ(json(command)["jobs"][0]["steps"][0]["batches"], Words{"2024-10-01"});
    command.emplace_back("--newest-first");
    EXPECT_EQ(json(command)["jobs"][0]["steps"][0]["batches"], Words{"2024-10-04"});
}

TEST_F(Commands, DebugChecksTheConnection) {
    EXPECT_THAT(expectExit(0, {"debug"}).out, AllOf(HasSubstr("Profile"), HasSubstr("Connection")));
    EXPECT_EQ(json({"debug", "--connection"})["passed"], true);
}

TEST_F(Commands, SigtermStopsARunAndRetryKnowsIt) {
    project.model(
        "slow",
        "{{ config(materialized='table') }}{% if execute %}{{ log('under way', info=true) }}{% endif %}"
        "with recursive n(i) as (select 1 union all select i + 1 from n) select max(i) as i from n");
    const auto process = project.start({"run", "-s", "slow"});
    process->setReadChannel(QProcess::StandardError);
    ASSERT_TRUE(process->waitForReadyRead(60'000));
    process->terminate();
    const CliResult result = finish(*process);
    EXPECT_EQ(result.exitCode, 1) << result;
    EXPECT_THAT(result.out, HasSubstr("CANCELLED=1"));
    project.model("slow", "{{ config(materialized='table') }}select 1 as i");
    expectExit(0, {"retry"});
    EXPECT_EQ(warehouse.count("slow"), 1);
}

TEST_F(Commands, SecretsAreMaskedInTextAndJson) {
    qputenv("DBT_ENV_SECRET_WORD", "open\"sesame");
    const auto restore = qScopeGuard([] { qunsetenv("DBT_ENV_SECRET_WORD"); });
    project.write("profiles.yml", warehouse.profilesYml("shop") +
                                      "      password: \"{{ env_var('DBT_ENV_SECRET_WORD') }}\"\n");
    project.model("leak", "select 'open\"sesame' as word");
    expectExit(0, {"run", "-s", "leak"});
    for (const Words& command : {Words{"run", "-s", "leak", "--dry-run"}, Words{"compile", "-s", "leak"},
                                 Words{"history", "last"}}) {
        EXPECT_THAT(expectExit(0, command).out, AllOf(HasSubstr("as word"), Not(HasSubstr("sesame"))));
        EXPECT_THAT(json(command).dump(), AllOf(HasSubstr("as word"), Not(HasSubstr("sesame"))));
    }
}

} // namespace
} // namespace daybook::test
