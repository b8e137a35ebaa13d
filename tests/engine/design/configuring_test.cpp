#include "base/text.h"
#include "design/aids/advice.h"
#include "design/editing/node_settings.h"
#include "design/preview.h"
#include "design_shop.h"

namespace daybook::design {
namespace {

template <class Shop>
class ConfiguringOn : public Shop {
protected:
    SettingState stateOf(const char* name) const {
        const Workspace workspace = this->project.open();
        const auto states = describeSettings(workspace.manifest->node(Shop::modelIn(workspace, "sales")));
        const auto found = std::ranges::find(states, findSettingField(name), &SettingState::field);
        return states.at(found - states.begin());
    }

    Edit setting(const char* name, const char* text) const {
        const Workspace workspace = this->project.open();
        const SettingField& field = *findSettingField(name);
        return changeSetting(workspace.manifest, Shop::modelIn(workspace, "sales"), field,
                             must(parseFormText(field, text)));
    }

    std::vector<Advice> advice() const {
        this->project.run({.selection = {{"stg_sales", "products"}}});
        const Workspace workspace = this->project.open();
        const NodeIndex sales = Shop::modelIn(workspace, "sales");
        must(learnColumns(workspace, sales));
        const auto compiled = previewSql(workspace, sales);
        return adviseOn(workspace, sales, compiled ? &*compiled : nullptr);
    }

    /// There is one piece of advice, and none once its first fix is made.
    void expectMended(const char* message) const {
        const auto given = advice();
        ASSERT_EQ(given.size(), 1);
        EXPECT_THAT(given[0].finding.message, HasSubstr(message));
        this->apply(given[0].fixes.at(0).edit);
        EXPECT_EQ(advice().size(), 0);
    }

    std::string read(const char* file) const { return this->project.folder().read(file); }
};

using Configuring = ConfiguringOn<DesignShop>;
using ConfiguringOnPostgres = ConfiguringOn<DesignShopOnPostgres>;

TEST_F(Configuring, EditsEachValueWhereItIsWritten) {
    project.write("dbt_project.yml",
                  "name: shop\nprofile: shop\nmodels:\n  shop:\n    +lookback: 3 # late rows\n");
    project.write(
        "models/sales.yml",
        "models:\n  - name: sales\n    config:\n      meta:\n        daybook_time_zone: Asia/Tokyo\n");
    project.model("sales", microbatchConfig + "select * from {{ ref('stg_sales') }}");
    EXPECT_EQ(stateOf("lookback").file, "dbt_project.yml");
    EXPECT_EQ(stateOf("daybook_time_zone").span.line, 5);
    EXPECT_EQ(stateOf("unique_key").file, "");

    apply(setting("lookback", "5"));
    apply(setting("daybook_time_zone", "Europe/Oslo"));
    apply(setting("batch_size", "hour"));
    apply(setting("unique_key", "id, coalesce(a, b)"));
    apply(setting("daybook_checksum", "true"));
    EXPECT_THAT(read("dbt_project.yml"), HasSubstr("+lookback: 5 # late rows"));
    EXPECT_THAT(read("models/sales.yml"), HasSubstr("daybook_time_zone: Europe/Oslo"));
    EXPECT_THAT(
        read("models/sales.sql"),
        HasSubstr(
            "batch_size='hour', unique_key=['id', 'coalesce(a, b)'], meta={'daybook_checksum': true})"));
    apply(setting("lookback", ""));
    EXPECT_EQ(stateOf("lookback").text, "");
}

TEST_F(Configuring, ShowsComputedValuesAndLeavesThem) {
    project.write("macros/m.sql", "{% macro usual() %}{{ return({'lookback': 7}) }}{% endmacro %}");
    project.write("models/sales.yml",
                  "models:\n  - name: sales\n    config:\n      event_time: \"{{ 'sold' ~ '_at' }}\"\n");
    project.model("sales", "{{ config(begin='2024-' ~ '10-01', **usual()) }} select 1");
    const std::map<const char*, const char*> values{
        {"lookback", "7"}, {"begin", "2024-10-01"}, {"event_time", "sold_at"}};
    for (const auto& [name, value] : values) {
        EXPECT_EQ(stateOf(name).text, value);
        EXPECT_TRUE(stateOf(name).computed) << name;
        EXPECT_FALSE(setting(name, value)(project.open().manifest->options)) << name;
    }
}

TEST(SuggestedSettings, HaveAValueOnlyWhereTheMessageNamesOne) {
    const auto suggested = [](std::string_view message) {
        return joinMapped(suggestedSettings(message), " ", [](const SuggestedSetting& setting) {
            return std::string(setting.field->name()) + "=" + std::string(setting.value);
        });
    };
    EXPECT_EQ(suggested("Set on_schema_change to 'append_new_columns', or rebuild."),
              "on_schema_change=append_new_columns");
    EXPECT_EQ(suggested("Set daybook_replace_by to 'key' to merge, or to 'window'"), "daybook_replace_by=");
    EXPECT_EQ(suggested("set daybook_time_zone in its meta, or set daybook_replace_by: key."),
              "daybook_time_zone= daybook_replace_by=");
    EXPECT_EQ(suggested("dbt knows nothing of daybook_time_zone"), "");
}

TEST(SuggestedRebuild, IsFoundWhereverItStandsInTheSentence) {
    EXPECT_TRUE(suggestsRebuild("Run with --full-refresh."));
    EXPECT_TRUE(suggestsRebuild("Cast it, or run with --full-refresh."));
    EXPECT_FALSE(suggestsRebuild("the table is not partitioned, which --full-refresh would change"));
}

TEST(FormText, RefusesWhatWouldBreakTheModel) {
    EXPECT_FALSE(parseFormText(*findSettingField("lookback"), "-1"));
    EXPECT_FALSE(parseFormText(*findSettingField("begin"), "yesterday"));
    EXPECT_FALSE(parseFormText(*findSettingField("daybook_time_zone"), "Mars"));
    EXPECT_EQ(must(parseFormText(*findSettingField("daybook_merge_batches"), "never")).text, "never");
}

TEST_F(Configuring, AnInputWithNoEventTimeGetsOneInItsYaml) {
    project.model("stg_sales", "select * from {{ source('raw', 'raw_sales') }}");
    project.model("sales", microbatchConfig + "select * from {{ ref('stg_sales') }}");
    expectMended("stg_sales has no event_time");
    EXPECT_THAT(read("models/stg_sales.yml"), HasSubstr("event_time: sold_at"));
}

TEST_F(Configuring, ASourceWithNoEventTimeGetsOne) {
    project.model("sales", microbatchConfig + "select * from {{ source('raw', 'raw_sales') }}");
    expectMended("raw.raw_sales has no event_time");
}

TEST_F(Configuring, ALookupThatIsCutToTheBatchIsReadWhole) {
    const std::string join =
        "select s.* from {{ ref('stg_sales') }} s join {{ ref('products') }} p on p.id = s.product_id";
    project.model("sales", microbatchConfig + join);
    EXPECT_EQ(advice().size(), 0);
    project.model("products",
                  "{{ config(event_time='created_at') }} select * from {{ source('raw', 'raw_products') }}");
    expectMended("products is joined as a lookup");
    EXPECT_THAT(read("models/sales.sql"), HasSubstr("{{ ref('products').render() }}"));

    project.model("sales", microbatchConfig +
                               "with p as (select * from {{ ref('products') }}) "
                               "select s.* from {{ ref('stg_sales') }} s left join p on p.id = s.product_id");
    expectMended("products is joined as a lookup");
    project.model("sales", microbatchConfig + join + " and p.created_at = s.sold_at");
    EXPECT_EQ(advice().size(), 0);
}

TEST_F(ConfiguringOnPostgres, AWrongEventTimeIsReplaced) {
    project.model("sales", microbatchConfig + "select * from {{ ref('stg_sales') }}");
    project.model("stg_sales",
                  "{{ config(event_time='sold_on') }} select * from {{ source('raw', 'raw_sales') }}");
    expectMended("no such column");
    project.model("stg_sales",
                  "{{ config(event_time='id') }} select * from {{ source('raw', 'raw_sales') }}");
    expectMended("not a date or a time");
    project.model("sales",
                  replaceAll(microbatchConfig, "sold_at", "day") + "select * from {{ ref('stg_sales') }}");
    expectMended("gives no such column");
    project.model("sales", replaceAll(microbatchConfig, "event_time='sold_at', ", "") +
                               "select * from {{ ref('stg_sales') }}");
    expectMended("needs an event_time");
}

TEST_F(Configuring, CastsThatSqliteGetsWrongBecomeFunctions) {
    project.model(
        "sales",
        "select CAST(cast(sold_at as timestamp) AS DATE) as d, cast(id as text), cast({{ 'sold_at' }} as date) "
        "from {{ ref('stg_sales') }}");
    expectMended("only the year");
    EXPECT_THAT(
        read("models/sales.sql"),
        HasSubstr("select date(datetime(sold_at)) as d, cast(id as text), date({{ 'sold_at' }}) from"));
}

} // namespace
} // namespace daybook::design
