#include "compile/outline.h"
#include "sample_project.h"

#include <algorithm>

namespace daybook {
namespace {

using test::must;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Configs = test::SampleProject;

TEST_F(Configs, ACallBeatsYamlWhichBeatsTheDeepestFolder) {
    settings(R"(models:
  +tags: all
  shop:
    materialized: table
    +meta: {owner: ann, daybook_allow_delete: true}
    +grants: {select: [a]}
    +pre-hook: select 1
    marts:
      +materialized: ephemeral
      +schema: "{{ target.name }}"
      +alias: from_project
)");
    write(
        "models/marts/p.yaml",
        "models:\n  - name: m\n    config: {materialized: view, alias: from_yaml, tags: [y], meta: {owner: bo}}");
    model(
        "marts/m",
        "{{ config(materialized='incremental', tags='call', grants={'+select': 'b'}, pre_hook=before_begin('select 2')) }}");
    model("other", "");
    const Node& m = node("m");
    EXPECT_EQ(m.config.materialized, "incremental");
    EXPECT_EQ(m.relation, (Relation{"db", "an_pg", "from_yaml"}));
    EXPECT_THAT(m.config.tags, ElementsAre("all", "y", "call"));
    EXPECT_THAT(m.config.grants.at("select"), ElementsAre("a", "b"));
    EXPECT_EQ(toText(m.settings["meta"]), "{owner: bo, daybook_allow_delete: true}");
    EXPECT_TRUE(m.config.allowDelete);
    ASSERT_EQ(m.config.preHooks.size(), 2);
    EXPECT_EQ(m.config.preHooks[1].sql, "select 2");
    EXPECT_FALSE(m.config.preHooks[1].transaction);
    EXPECT_EQ(node("other").config.materialized, "table");
    EXPECT_THAT(problems(), IsEmpty());
}

TEST_F(Configs, TheProjectBeatsAPackagesOwnCallAndVars) {
    settings("models: {tools: {+materialized: table}}\nvars: {size: 2, tools: {colour: red}}");
    write("dbt_packages/tools/dbt_project.yml", "name: tools\nvars: {size: 1, colour: blue, shape: round}");
    write("dbt_packages/tools/models/t.sql",
          "{{ config(materialized='view') }}{{ var('size') }} {{ var('colour') }} {{ var('shape') }}");
    EXPECT_EQ(node("t").config.materialized, "table");
    EXPECT_EQ(sql("t"), "2 red round");
    options.vars = "{colour: green}";
    EXPECT_EQ(rendered("{{ var('colour') }} {{ var('shape', 'none') }}"), "green none");
    EXPECT_EQ(sql("t"), "2 green round");
}

TEST_F(Configs, AReplacementForAPackagesModelTakesItsProperties) {
    write("dbt_packages/tools/dbt_project.yml", "name: tools");
    write("dbt_packages/tools/models/t.sql", "{{ config(schema='tools') }}");
    write("dbt_packages/tools/models/t.yml", "models: [{name: t, config: {materialized: table}}]");
    model("t", "");
    EXPECT_EQ(node("model.shop.t").config.materialized, "view");
    settings("models: {tools: {t: {+enabled: false}}}");
    EXPECT_EQ(node("model.shop.t").config.materialized, "table");
}

TEST_F(Configs, AreEvaluatedFromMacrosTheTargetAndTheClock) {
    write(
        "macros/m.sql",
        R"({% macro batched() %}{{ return({'materialized': 'incremental', 'incremental_strategy': 'microbatch',
        'begin': (modules.datetime.datetime.now() - modules.datetime.timedelta(3)).date()}) }}{% endmacro %})");
    model(
        "m",
        "{{ config(event_time='at', batch_size='hour' if target.name == 'pg' else 'day', meta={'daybook_time_zone': 'Asia/Tokyo'}, **batched()) }}");
    const Batching& batching = node("m").config.batching.value();
    EXPECT_EQ(batching.timeline.grain, Grain::Hour);
    EXPECT_EQ(batching.begin, test::utc("2024-10-07 15:00:00"));
    EXPECT_EQ(batching.lookback, 1);
}

TEST_F(Configs, PartitionsFollowTheVarsOfARequest) {
    model(
        "m",
        R"({{ config(materialized='incremental', incremental_strategy='insert_overwrite', partitions=[var('day', 'x')],
        partition_by={'field': 'at', 'granularity': 'month', 'copy_partitions': true}) }})");
    EXPECT_EQ(node("m").config.batching->timeline.grain, Grain::Month);
    EXPECT_TRUE(node("m").config.table.partitioning->copyPartitions);
    request.vars = {{"day", "y"}};
    EXPECT_THAT(*must(configUnder(manifest(), indexOf("m"), request)).partitions, ElementsAre("y"));
}

TEST_F(Configs, AWrongOneIsItsModelsErrorAtItsPlace) {
    const std::string start =
        "{{ config(materialized='incremental', incremental_strategy='microbatch', event_time='at',\n";
    const std::pair<const char*, const char*> cases[] = {
        {"begin='2024-10-01', batch_size='week') }}",
         "m.sql:2:32: batch_size must be hour, day, month or year, not 'week'"},
        {"begin='soon', batch_size='day') }}", "m.sql:2:7: begin must be a date or a time"},
        {"begin='2024-10-01', batch_size='day', lookback=-1) }}",
         "lookback must be a whole number, 0 or more"},
        {") }}", "a microbatch model needs begin and batch_size"},
        {"begin='2024-10-01', batch_size='day', meta={'daybook_timezone': 'UTC'}) }}",
         "no setting daybook_timezone"},
        {"begin='2024-10-01', batch_size='day', meta={'daybook_time_zone': 'JST'}) }}", "JST"},
    };
    model("fine", "select 1");
    for (const auto& [rest, message] : cases) {
        model("m", start + rest);
        EXPECT_THAT(errorOf("m"), HasSubstr(message));
        EXPECT_EQ(sql("fine"), "select 1");
    }
    model("m", "select 1");
    write("models/p.yml", "models:\n  - name: m\n    config:\n      materialized: tabel");
    EXPECT_THAT(errorOf("m"), AllOf(HasSubstr("models/p.yml:4:21"), HasSubstr("not 'tabel'")));
}

TEST_F(Configs, AModelIsNotBuiltWithoutTheConfigsOfABrokenFile) {
    model("kept", "select 1");
    model("other", "select 2");
    for (const char* text : {"models:\n  - name: kept\n    config: {materialized: incremental\n",
                             "models:\n  name: kept\n", "models:\n  - name: kept # \x94\x84\n"}) {
        write("models/p.yml", text);
        EXPECT_THAT(errorOf("kept"), HasSubstr("models/p.yml:")) << text;
        EXPECT_EQ(sql("other"), "select 2");
        EXPECT_EQ(manifest().problems.size(), 1) << problems();
    }
}

TEST_F(Configs, NoModelIsBuiltElsewhereForWantOfABrokenNamingMacro) {
    model("m", "select 1");
    for (const char* text : {"{% macro generate_schema_name(custom, node %}x{% endmacro %}",
                             "{% macro generate_schema_name(custom, node) %}x",
                             "{% macro generate_schema_name(custom, node) %}\x94\x84{% endmacro %}"}) {
        write("macros/n.sql", text);
        EXPECT_THAT(errorOf("m"), HasSubstr("macros/n.sql:1:")) << text;
    }
}

TEST_F(Configs, AnErrorNamesTheVarThatCausedIt) {
    model(
        "m",
        "{{ config(materialized='incremental', incremental_strategy='microbatch', event_time='at', batch_size='day', begin=var('start')) }}");
    EXPECT_THAT(errorOf("m"), HasSubstr("The var 'start' is not set"));
}

TEST_F(Configs, ThoseThatApplyToNothingGetAWarning) {
    settings("models:\n  shop:\n    marts: {meta: {a: 1}}\n    mart: {+materialized: table}");
    model("marts/m", "");
    EXPECT_THAT(problems(), AllOf(HasSubstr("dbt_project.yml:5:13: the configs under 'meta'"),
                                  HasSubstr("dbt_project.yml:6:5: the configs under 'mart'")));
    EXPECT_EQ(manifest().problems.size(), 2);
    write("models/s.yml", "sources: [{name: raw, tables: [{name: t, event_time: at}]}]");
    EXPECT_THAT(problems(), HasSubstr("models/s.yml:1:42: event_time has no effect here"));
}

TEST_F(Configs, AnOverriddenSourceIsRefusedRatherThanMisread) {
    write("dbt_packages/tools/dbt_project.yml", "name: tools");
    write("dbt_packages/tools/models/s.yml", "sources: [{name: raw, tables: [{name: t}]}]");
    write("models/s.yml", "sources: [{name: raw, overrides: tools, schema: other}]");
    model("m", "{{ source('raw', 't') }}");
    EXPECT_THAT(errorOf("m"), HasSubstr("does not support a source's `overrides`"));
}

TEST_F(Configs, AWrongOneIsPointedAtWhereItIsWritten) {
    model("m", "{{ config(\n  alias='a', meta={'daybook_allow_delete': 'maybe'}) }}");
    EXPECT_THAT(errorOf("m"), HasSubstr("models/m.sql:2:44: daybook_allow_delete must be true or false"));
}

TEST_F(Configs, NamesFollowTheProjectsMacrosAndQuoting) {
    settings("quoting: {identifier: false}");
    write("macros/n.sql",
          "{% macro generate_schema_name(custom, node) %}\n{{ custom or node.fqn[1] }}\n{% endmacro %}");
    write("models/s.yml",
          "sources:\n  - name: raw\n    quoting: {schema: false}\n    tables: [{name: t, identifier: T1}]");
    model("marts/a", "");
    model("b", "{{ config(schema='mine') }}");
    EXPECT_EQ(rendered("{{ ref('a') }} {{ ref('b') }} {{ source('raw', 't') }}"),
              R"("db"."marts".a "db"."mine".b "db".raw."T1")");
}

TEST_F(Configs, WhatIsNotRunIsListedByNameAndCanBeReferredTo) {
    write("macros/m.sql", "{% materialization lake, default %}{% endmaterialization %}");
    write("snapshots/s.sql",
          "{% snapshot history %}{{ config(target_schema='snaps') }} select 1{% endsnapshot %}");
    write(
        "models/py.py",
        "def model(dbt, session):\n    dbt.config(alias='snake')\n    # dbt.ref('gone')\n    return dbt.ref('history').join(dbt.ref('custom'))\n");
    write(
        "models/p.yml",
        "unit_tests: [{name: u, model: custom}]\nexposures: [{name: e, depends_on: [\"ref('py')\"]}]\nmetrics: [{name: x, filter: \"{{ Dimension('a') }}\"}]");
    model("custom", "{{ config(materialized='lake') }}");
    EXPECT_EQ(rendered("{{ ref('history') }} {{ ref('py') }}"),
              R"("db"."snaps"."history" "db"."an"."snake")");
    EXPECT_EQ(node("history").unsupported, "a snapshot");
    EXPECT_EQ(node("py").unsupported, "a Python model");
    EXPECT_EQ(node("u").unsupported, "a unit test");
    EXPECT_THAT(node("custom").unsupported, HasSubstr("'lake'"));
    EXPECT_THAT(manifest().parents[indexOf("py")], ElementsAre(indexOf("history"), indexOf("custom")));
    EXPECT_THAT(manifest().parents[indexOf("e")], ElementsAre(indexOf("py")));
    EXPECT_THAT(problems(), IsEmpty());
}

} // namespace
} // namespace daybook
