#include "base/text.h"
#include "compile/outline.h"
#include "sample_project.h"

namespace daybook {
namespace {

using test::must;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;

class Microbatch : public test::SampleProject {
protected:
    Microbatch() {
        model("t", "{{ config(event_time='at') }}");
        model("dim", "");
        request.window = {test::utc("2024-10-06"), test::utc("2024-10-07")};
    }

    /// With the filtered input as `<t>`, and without the database and schema.
    std::string batch(const std::string& text) {
        model(
            "m",
            "{{ config(materialized='incremental', incremental_strategy='microbatch', event_time='day', begin='2024-10-01', batch_size='day') }}" +
                text);
        const Dialect& dialect = *manifest().dialect;
        const std::string filter = "(select * from " + dialect.render(node("t").relation) + " where " +
                                   dialect.inWindow({"at"}, *request.window, {}) + ")";
        return replaceAll(replaceAll(sql("m"), filter, "<t>"), R"("db"."an".)", "");
    }
};

TEST_F(Microbatch, AnInputKeepsTheUsersAliasOrGetsItsOwnName) {
    const std::pair<const char*, const char*> cases[] = {
        {"from {{ ref('t') }}", R"(from <t> as "t")"},
        {"from {{ ref('t') }} WHERE t.id > 0", R"(from <t> as "t" WHERE t.id > 0)"},
        {"from {{ ref('t') }} /* c */ as e", "from <t> /* c */ as e"},
        {"from {{ ref('t') }} a join {{ ref('t') }} \"b\" on 1", "from <t> a join <t> \"b\" on 1"},
        {"from {{ ref('dim') }}, {{ ref('t') }} left join x", R"(from "dim", <t> as "t" left join x)"},
        {"from ({{ ref('t') }} join x on 1)", R"(from (<t> as "t" join x on 1))"},
        {"with e as {{ ref('t') }} select 1", "with e as <t> select 1"},
        {"select {{ ref('t') }}.id from {{ ref('t') }}", R"(select "t".id from <t> as "t")"},
        {"select '{{ ref('t') }}' -- {{ ref('t') }}", R"(select '"t"' -- "t")"},
        {"from {{ ref('t').render() }}", R"(from "t")"},
        {"{% set q %}from {{ ref('t') }}{% endset %}{{ (q ~ ' limit 1') | trim }}",
         R"(from <t> as "t" limit 1)"},
    };
    for (const auto& [text, expected] : cases)
        EXPECT_EQ(batch(text), expected);
}

TEST_F(Microbatch, OnSqliteEveryInputGetsItsName) {
    options.target = "lite";
    EXPECT_EQ(batch("select t.id from {{ ref('t') }} join {{ ref('dim') }} using (id)"),
              R"(select t.id from <t> as "t" join "an.dim" as "dim" using (id))");
}

TEST_F(Microbatch, TellsWhichInputsAreFilteredAndWhere) {
    batch("\nfrom {{ ref('t') }}\njoin {{ ref('dim') }}");
    const Compiled result = compiled("m");
    ASSERT_EQ(result.inputs.size(), 2);
    EXPECT_TRUE(result.inputs[0].filtered);
    EXPECT_EQ(result.sql.substr(result.inputs[0].where.offset, result.inputs[0].where.length),
              "where " + manifest().dialect->inWindow({"at"}, *request.window, {}));
    EXPECT_FALSE(result.inputs[1].filtered);
    EXPECT_EQ(result.sql.substr(result.inputs[1].text.offset, result.inputs[1].text.length),
              R"("db"."an"."dim")");
    EXPECT_THAT(result.sourceLines, ElementsAre(1, 2, 3));
    EXPECT_FALSE(result.readsThis || result.readsBatch);

    const auto reading = [&](const std::string& text) {
        batch(text);
        const NodeInput input = inputsOf(manifest(), indexOf("m")).at(0);
        return std::pair(input.filtered, input.whole);
    };
    EXPECT_EQ(reading("{{ ref('t') }}"), std::pair(true, false));
    EXPECT_EQ(reading("{{ ref('t').render() }}"), std::pair(false, true));
    EXPECT_EQ(reading("{{ ref('t') }} {{ ref('t').render() }}"), std::pair(true, true));
    EXPECT_EQ(reading("{{ ref('dim') }}"), std::pair(false, true));
}

TEST_F(Microbatch, TheModelSeesItsBatchAndItsTable) {
    request.incremental = true;
    request.self = Relation{"db", "an", "aside"};
    EXPECT_EQ(
        batch(
            "{{ model.batch.id }} {{ model.batch.event_time_end }} {% if is_incremental() %}{{ this }}{% endif %}"),
        R"(20241006 2024-10-07 00:00:00+00:00 "aside")");
    EXPECT_TRUE(compiled("m").readsBatch);
    EXPECT_TRUE(compiled("m").readsThis);
    batch("'{{ this.name }}'");
    EXPECT_FALSE(compiled("m").readsThis);
    EXPECT_EQ(compiledPath(manifest(), indexOf("m"), "2024-10-06"),
              "compiled/shop/models/m/m_2024-10-06.sql");
}

TEST_F(Microbatch, AStandInTakesTheInputsPlaceAndName) {
    batch("from {{ ref('t') }}");
    request.standIns = {{indexOf("t"), "copy"}};
    EXPECT_THAT(sql("m"), testing::StartsWith("from (select * from copy where"));
    request.window.reset();
    EXPECT_EQ(sql("m"), R"(from copy as "t")");
}

TEST_F(Microbatch, ABrokenInputIsNeverTakenForAnUnfilteredOne) {
    batch("from {{ ref('t') }}");
    model("t", "{{ config(event_time='at') }} {% if %}");
    EXPECT_THAT(errorOf("m"), HasSubstr("cannot tell whether to filter 't'"));
}

using Compiling = test::SampleProject;

TEST_F(Compiling, DropsALastSemicolonAndKeepsComments) {
    EXPECT_EQ(rendered("select ';' ; -- done; really\n;\n"), "select ';' -- done; really");
    EXPECT_EQ(rendered("\xEF\xBB\xBFselect 1;\r\n"), "select 1");
    EXPECT_EQ(rendered(""), "");
}

TEST_F(Compiling, EphemeralModelsBecomeCtesEachOnceAndInOrder) {
    model("a", "{{ config(materialized='ephemeral') }}select 1; ");
    model("b", "{{ config(materialized='ephemeral') }}select * from {{ ref('a') }}");
    EXPECT_EQ(
        rendered("select * from {{ ref('b') }}, {{ ref('a') }}"),
        "with __dbt__cte__a as ( select 1 ), __dbt__cte__b as ( select * from __dbt__cte__a ) select * from __dbt__cte__b, __dbt__cte__a");
    EXPECT_EQ(
        rendered("/* c */ WITH RECURSIVE x as (select 1)\nselect * from {{ ref('a') }}"),
        "/* c */ WITH RECURSIVE __dbt__cte__a as ( select 1 ), x as (select 1) select * from __dbt__cte__a");
    const Compiled result = compiled("probe");
    EXPECT_EQ(result.sql.substr(result.inputs.at(0).text.offset), "__dbt__cte__a");
    EXPECT_THAT(result.sourceLines, ElementsAre(0, 0, 1, 2));
}

TEST_F(Compiling, GenericTestsHaveDbtsNamesIdsAndConfigs) {
    write(
        "tests/generic/above.sql",
        "{% test above(model, column_name, floor, other=none) %}{{ config(severity='error', limit=5) }}"
        "select * from {{ model }} where {{ column_name }} <= {{ floor }} {{ other.name if other }}{% endtest %}");
    write("tests/single.sql", "{{ config(error_if='>2') }}select * from {{ ref('orders') }}");
    write("models/p.yml", R"(models:
  - name: orders
    columns:
      - name: order_id
        tests:
          - unique
          - above: {floor: 1, severity: warn, where: id > 0}
        data_tests:
          - above: {name: mine, arguments: {floor: "{{ var('n', 7) }}", other: ref('other')}}
  - name: off
    columns: [{name: id, tests: [unique]}]
)");
    settings("name: jaffle_shop");
    model("orders", "");
    model("other", "");
    model("off", "{{ config(enabled=false) }}");
    EXPECT_EQ(node("unique_orders_order_id").id, "test.jaffle_shop.unique_orders_order_id.fed79b3a6e");
    EXPECT_EQ(
        sql("above_orders_order_id__1"),
        R"(select * from (select * from "db"."an"."orders" where id > 0) dbt_subquery where order_id <= 1)");
    EXPECT_TRUE(node("above_orders_order_id__1").config.test.warnOnly);
    EXPECT_EQ(node("above_orders_order_id__1").config.test.limit, 5);
    EXPECT_THAT(sql("mine"), EndsWith("order_id <= 7 other"));
    EXPECT_THAT(manifest().parents[indexOf("mine")], ElementsAre(indexOf("orders"), indexOf("other")));
    EXPECT_EQ(node("single").config.test.errorIf, ">2");
    EXPECT_EQ(manifest().nodes.size(), 6);
    EXPECT_EQ(compiledPath(manifest(), indexOf("mine")), "compiled/jaffle_shop/models/p.yml/mine.sql");
}

TEST_F(Compiling, AnUnknownTestIsAnErrorAtItsName) {
    model("m", "");
    write("models/p.yml", "models:\n  - name: m\n    data_tests: [uniq]");
    EXPECT_THAT(problems(), HasSubstr("models/p.yml:3:18: there is no generic test named 'uniq'"));
}

TEST_F(Compiling, AProjectCompilesForAWarehouseThatIsOutOfReach) {
    model("a", "");
    for (const auto& [target, name] :
         {std::pair("bq", "`proj`.`an`.`a`"), {"snow", "db.an.a"}, {"duck", R"("an"."a")"}}) {
        options.target = target;
        EXPECT_THAT(rendered("{{ ref('a') }}"), EndsWith(name));
        EXPECT_THAT(problems(), IsEmpty());
    }
}

} // namespace
} // namespace daybook
