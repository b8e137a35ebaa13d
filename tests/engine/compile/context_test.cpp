#include "base/secrets.h"
#include "compile/context/runaways.h"
#include "compile/outline.h"
#include "sample_project.h"

#include <algorithm>

namespace daybook {
namespace {

using test::must;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using Context = test::SampleProject;

TEST_F(Context, HasDbtsNames) {
    settings("vars: {day: 2024-10-06, greeting: \"hi {{ target.name }}\", loop: \"{{ var('loop') }}\"}");
    request.invocationId = "abc";
    const std::pair<const char*, const char*> cases[] = {
        {"{{ target.name }} {{ target.type }} {{ target.dbname }} {{ target.threads }} {{ target.password is defined }}",
         "pg postgres db 3 False"},
        {"{{ var('day').strftime('%d') }} {{ var('greeting') }} {{ var('x', none) }} {{ var.has_var('day') }}",
         "06 hi pg None True"},
        {"{{ run_started_at }} {{ invocation_id }} {{ project_name }} {{ flags.WHICH }}",
         "2024-10-11 09:00:00+00:00 abc shop run"},
        {"{{ tojson({'b': 1, 'a': none}, sort_keys=true) }} {{ fromjson('{', 'bad') }} {{ fromyaml('a: [1, no]') }}",
         R"({"a": null, "b": 1} bad {'a': [1, False]})"},
        {"{{ set([1, 1]) }} {{ zip([1, 2], 'abc') | list }} {{ local_md5('a')[:6] }}",
         "{1} [(1, 'a'), (2, 'b')] 0cc175"},
        {"{{ config(k=1, meta={'m': 2}) }}{{ config.get('k') }} {{ config.get('no', 3) }} {{ config.meta_get('m') }} {{ model.config.materialized }}",
         "1 3 2 view"},
        {"{{ this.include(database=false) }} {{ this.incorporate(path={'identifier': 'x'}).quote(schema=false) }}",
         R"("an"."probe" "db".an."x")"},
        {"{{ api.Relation.create(schema='s', identifier='t', type='view').is_view }} {{ make_temp_relation(this) }}",
         R"(True "probe__dbt_tmp")"},
        {"{% set c = api.Column('a', 'numeric', none, 10, 2) %}{{ c.data_type }} {{ c.is_number() }} {{ c.quoted }}",
         R"(numeric(10,2) True "a")"},
        {"{% if execute %}{{ graph.nodes.values() | map(attribute='unique_id') | list }}{% endif %}",
         "['model.shop.probe']"},
    };
    for (const auto& [text, expected] : cases)
        EXPECT_EQ(rendered(text), expected);
    model("m", "{{ var('loop') }}");
    EXPECT_THAT(errorOf("m"), HasSubstr("the var 'loop' is defined by itself"));
    model("m", "\n{{ var('unset') }}");
    EXPECT_THAT(errorOf("m"), testing::ContainsRegex("models/m.sql:2:.*the var 'unset' is not set"));
    model("m", "{{ exceptions.raise_compiler_error('stop here') }}");
    EXPECT_THAT(errorOf("m"), HasSubstr("stop here"));
}

TEST_F(Context, AProjectOverridesDbtsNamesAndReachesTheOriginals) {
    write("macros/m.sql",
          "{% macro ref(name) %}{{ return(builtins.ref(name).include(database=false)) }}{% endmacro %}"
          "{% macro is_incremental() %}{{ return(not dbt.is_incremental()) }}{% endmacro %}");
    model("a", "");
    EXPECT_EQ(rendered("{{ ref('a') }} {{ is_incremental() }}"), R"("an"."a" True)");
    EXPECT_THAT(manifest().parents[indexOf("probe")], ElementsAre(indexOf("a")));
}

TEST_F(Context, DispatchTriesPackagesThenAdapters) {
    write("dbt_packages/tools/dbt_project.yml", "name: tools");
    write("dbt_packages/tools/macros/m.sql",
          "{% macro f() %}{{ adapter.dispatch('f', 'tools')() }}{% endmacro %}"
          "{% macro default__f() %}plain{% endmacro %}{% macro postgres__f() %}pg{% endmacro %}");
    EXPECT_EQ(rendered("{{ tools.f() }}"), "pg");
    write("macros/m.sql", "{% macro default__f() %}mine{% endmacro %}");
    EXPECT_EQ(rendered("{{ tools.f() }}"), "mine");
    settings("dispatch: [{macro_namespace: tools, search_order: [tools, shop]}]");
    EXPECT_EQ(rendered("{{ tools.f() }}"), "pg");
}

TEST_F(Context, SecretVariablesStayOutOfModelsAndMessages) {
    qputenv("DBT_ENV_SECRET_TOKEN", "open-sesame");
    model("m", "{{ env_var('DBT_ENV_SECRET_TOKEN') }}");
    EXPECT_THAT(errorOf("m"), HasSubstr("only in profiles.yml"));
    EXPECT_THAT(maskSecrets("open-sesame"), Not(HasSubstr("sesame")));
    qunsetenv("DBT_ENV_SECRET_TOKEN");
}

TEST(Runaways, AMacroIsGivenUpOnceItHasPassedALimitTwice) {
    const auto grow = jinja::parseDefinitions(
        "{% macro grow() %}{% for i in range(99999) %}{% endfor %}{% endmacro %}", "m.sql");
    jinja::DictContext context({{"grow", grow.blocks.at(0).macro}});
    const auto errorIn = [&](std::string_view text) {
        return jinja::render(must(jinja::Template::parse(text)), context, {.limits = {.steps = 100}}).error();
    };
    Runaways runaways;
    runaways.note(errorIn("{{ grow() }}"));
    runaways.note(errorIn("{{ grow(1) }}"));
    EXPECT_FALSE(runaways.errorOf("m.sql", "grow"));
    runaways.note(errorIn("{{ grow() }}"));
    EXPECT_THAT(runaways.errorOf("m.sql", "grow").value().message, HasSubstr("100 steps"));
    EXPECT_FALSE(runaways.errorOf("m.sql", "other"));
}

TEST_F(Context, OutlinesMacrosVarsAndDocumentedColumns) {
    settings("vars:\n  size: 2");
    write("macros/m.sql", "\n{% macro money(column) %}{% endmacro %}");
    write("models/d.md", "{% docs id %}\nThe key.\n{% enddocs %}");
    write("models/p.yml", "models: [{name: m, columns: [{name: id, description: \"{{ doc('id') }}\"}]}]");
    model("m", "");
    const std::vector<MacroOutline> macros = macrosOf(manifest());
    const MacroOutline& money = *std::ranges::find(macros, "money", &MacroOutline::name);
    EXPECT_EQ(std::pair(money.file, money.span.line), std::pair(std::string("macros/m.sql"), 2));
    EXPECT_THAT(money.parameters, ElementsAre("column"));
    EXPECT_EQ(varsOf(manifest()).at(0).span.line, 4);
    EXPECT_EQ(node("m").columns.at(0).description, "The key.");
}

class Querying : public test::SampleProject {
protected:
    Querying() {
        options.target = "lite";
        model("a", "");
        connection = must(manifest().dialect->connect(Access::Write, {}));
        must(query(*connection, R"(create table "an.a" (id integer, name text, price real))"));
        must(query(*connection, R"(insert into "an.a" values (1, 'tea', 1.5), (2, null, 2.25))"));
    }

    std::int64_t rowCount() {
        return std::stoll(*must(query(*connection, R"(select count(*) from "an.a")")).rows[0][0]);
    }

    std::unique_ptr<Connection> connection;
};

TEST_F(Querying, ATemplateReadsRowsColumnsAndRelations) {
    request.connection = connection.get();
    int statements = 0;
    request.onStatement = [&](auto&&...) { ++statements; };
    EXPECT_EQ(rendered(R"({% set t = run_query('select a.* from ' ~ ref('a')) %}{% if execute %}
        {{ t.columns[0].values() }} {{ t.rows[0]['name'] }} {{ t[1].name }} {{ t.columns.price.values() | sum }} {{ t | length }}
        {% for id, name, price in t %}{{ id + 1 }}{% endfor %} {{ t.column_names }}{% endif %})"),
              "(1, 2) tea None 3.75 2 23 ('id', 'name', 'price')");
    EXPECT_EQ(statements, 1);
    EXPECT_EQ(rendered("{{ adapter.get_columns_in_relation(ref('a')) | map(attribute='name') | join(',') }} "
                       "{{ load_relation(ref('a')).is_table }} {{ load_relation(this) }}"),
              "id,name,price True None");
    EXPECT_TRUE(compiled("probe").queried);
    model("m", "{% do run_query('select * from nowhere') %}");
    EXPECT_THAT(errorOf("m"), testing::AllOf(HasSubstr("models/m.sql:1"), HasSubstr("nowhere")));
}

TEST_F(Querying, AWideResultIsRefusedBeforeItBecomesATable) {
    request.connection = connection.get();
    model(
        "m",
        "{% do run_query('with recursive n(i) as (select 1 union all select i + 1 from n limit 4001) select ' "
        "~ (['null'] * 1000) | join(',') ~ ' from n') %}");
    EXPECT_THAT(errorOf("m"), testing::AllOf(HasSubstr("models/m.sql:1"), HasSubstr("4,000,000 values")));
}

TEST_F(Querying, WithoutAConnectionTheSqlIsAForecast) {
    EXPECT_EQ(
        rendered(
            "{% set t = run_query('select 1') %}select {{ t[0][0] if execute else 'null' }} from {{ ref('a') }} x"),
        R"(select null from "an.a" x)");
    EXPECT_TRUE(compiled("probe").needsWarehouse);
}

TEST_F(Querying, LookingNeverWrites) {
    request.connection = connection.get();
    model("m", "{% do run_query('delete from ' ~ ref('a')) %}select 1");
    EXPECT_TRUE(compiled("m").needsWrite);
    EXPECT_EQ(rowCount(), 2);
    request.access = Access::Write;
    EXPECT_FALSE(compiled("m").needsWrite);
    EXPECT_EQ(rowCount(), 0);
}

} // namespace
} // namespace daybook
