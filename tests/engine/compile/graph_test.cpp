#include "base/text.h"
#include "compile/selection.h"
#include "sample_project.h"

#include <algorithm>
#include <set>

namespace daybook {
namespace {

using test::must;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Graph = test::SampleProject;

TEST_F(Graph, AnUnknownOrDisabledInputIsAnErrorAtItsCall) {
    model("orders", "");
    model("off", "{{ config(enabled=false) }}{{ ref('nothing') }}");
    model("a", "select *\nfrom {{ ref('ordres') }}");
    model("b", "{{ ref('off') }}");
    model("c", "{{ source('raw', 'x') }}");
    EXPECT_THAT(errorOf("a"), AllOf(HasSubstr("models/a.sql:2:"), HasSubstr("ref('ordres')"),
                                    HasSubstr("Did you mean 'orders'?")));
    EXPECT_THAT(errorOf("b"), HasSubstr("ref('off') is disabled"));
    EXPECT_THAT(errorOf("c"), HasSubstr("source('raw', 'x') names no source"));
    EXPECT_EQ(manifest().problems.size(), 3);
}

TEST_F(Graph, ACycleSpoilsOnlyItsOwnModels) {
    model("a", "{{ ref('b') }}");
    model("b", "{{ ref('a') }}");
    model("c", "{{ ref('a').name }}");
    EXPECT_THAT(errorOf("a"), HasSubstr("a reads b reads a"));
    EXPECT_THAT(errorOf("b"), HasSubstr("models/b.sql:1:"));
    EXPECT_EQ(sql("c"), "a");
    for (NodeIndex i = 0; i < manifest().nodes.size(); ++i)
        EXPECT_THAT(manifest().parents[i], testing::Each(testing::Lt(i)));
}

TEST_F(Graph, TwoModelsMayShareNeitherANameNorATable) {
    model("x/a", "");
    model("y/a", "");
    model("b", "");
    model("c", "{{ config(alias='b') }}");
    EXPECT_THAT(errorOf("a"), HasSubstr("also defined in models/y/a.sql"));
    EXPECT_THAT(errorOf("b"), HasSubstr("would both build"));
    EXPECT_THAT(errorOf("c"), HasSubstr("would both build"));
}

TEST_F(Graph, ARefUnderAConditionAsksForADependsOnLine) {
    model("a", "");
    model("b", "{% if execute %}{{ ref('a').name }}{% endif %}");
    EXPECT_THAT(errorOf("b"), HasSubstr("-- depends_on: {{ ref('a') }}"));
}

TEST_F(Graph, ARefTakesTheLatestVersionUnlessItNamesOne) {
    write(
        "models/p.yml",
        "models:\n  - name: m\n    latest_version: 1\n    versions: [{v: 1}, {v: 2, config: {alias: next}}]");
    model("m", "");
    model("m_v2", "");
    EXPECT_EQ(rendered("{{ ref('m').name }} {{ ref('m', v=2).name }}"), "m_v1 next");
    EXPECT_TRUE(manifest().find("model.shop.m.v2"));
}

TEST_F(Graph, HooksOfTheRunAreOperationsAndAModelsHooksAreInputs) {
    settings("on-run-start: select 1\non-run-end: ['select {{ results | length }}, {{ schemas }}']");
    model("a", "");
    model("b", "{{ config(post_hook=\"delete from {{ this }} using {{ ref('a') }}\") }}");
    EXPECT_THAT(manifest().parents[indexOf("b")], ElementsAre(indexOf("a")));
    EXPECT_EQ(must(renderTemplate(manifest(), indexOf("b"), node("b").config.postHooks[0].sql, request)).sql,
              R"(delete from "db"."an"."b" using "db"."an"."a")");
    write("tests/kept.sql", "{{ config(store_failures=true) }}");
    for (const char* name : {"a", "b", "kept"})
        request.results.push_back({indexOf(name), {Outcome::Succeeded}});
    EXPECT_THAT(manifest().onRunStart, ElementsAre(indexOf("shop-on-run-start-0")));
    EXPECT_EQ(sql("shop-on-run-end-0"), "select 3, ['an', 'an_dbt_test__audit']");
}

class Selecting : public test::SampleProject {
protected:
    Selecting() {
        write(
            "models/s.yml",
            "sources: [{name: raw, tables: [{name: t}]}]\nmodels: [{name: b, columns: [{name: id, tests: [unique]}]}]");
        model("staging/a", "{{ config(tags=['daily']) }}{{ source('raw', 't') }}");
        model("staging/side", "select 1");
        model("marts/b",
              "{{ config(materialized='table', tags='daily', meta={'pii': true}) }}{{ ref('a') }}");
        model("marts/c", "{{ ref('b') }}{{ ref('side') }}");
        model("my 売上", "select 1");
    }

    std::string picked(const Selection& selection) {
        const auto selected = selectNodes(manifest(), selection);
        if (!selected)
            return selected.error().message;
        std::set<std::string> names;
        for (const NodeIndex index : selected->nodes)
            names.insert(manifest().node(index).genericTest ? "test" : manifest().node(index).name);
        return join(names, " ");
    }
};

TEST_F(Selecting, FollowsDbtsSyntax) {
    const std::pair<const char*, const char*> cases[] = {{"a", "a"},
                                                         {"b", "b test"},
                                                         {"+b", "a b raw.t test"},
                                                         {"1+c", "b c side test"},
                                                         {"a+1", "a b test"},
                                                         {"@b", "a b c raw.t side test"},
                                                         {"a side", "a side"},
                                                         {"tag:daily,staging", "a"},
                                                         {"shop.marts.*", "b c test"},
                                                         {"st*", "a side"},
                                                         {"models/staging", "a side"},
                                                         {"path:./models/marts/c.sql", "c"},
                                                         {"c.sql", "c"},
                                                         {"source:raw+1", "a raw.t"},
                                                         {"source:raw.t", "raw.t"},
                                                         {"config.materialized:table", "b test"},
                                                         {"config.meta.pii:true", "b test"},
                                                         {"package:shop,resource_type:source", "raw.t"},
                                                         {"test_type:generic", "test"},
                                                         {"test_name:unique", "test"},
                                                         {"my 売上", "my 売上"},
                                                         {"nothing", ""}};
    for (const auto& [selector, names] : cases)
        EXPECT_EQ(picked({{selector}}), names) << selector;
    EXPECT_EQ(picked({{"+c"}, {"b", "source:*"}}), "a c side");
    EXPECT_EQ(picked({{}, {}, {"source", "test"}}), "raw.t test");
}

TEST_F(Selecting, FollowsSelectorsYmlAndItsDefault) {
    write("selectors.yml", R"(selectors:
  - name: nightly
    default: true
    definition:
      union:
        - {method: fqn, value: c, parents: true, parents_depth: 1}
        - selector: staged
        - exclude: [side, {resource_type: test}]
  - {name: staged, definition: {intersection: [staging, {tag: daily}]}}
  - {name: loop, definition: {selector: loop}}
)");
    EXPECT_EQ(picked({}), "a b c");
    EXPECT_EQ(picked({{"selector:staged"}}), "a");
    EXPECT_EQ(picked({{"side"}}), "side");
    EXPECT_THAT(picked({{"selector:loop"}}), HasSubstr("defined by itself"));
}

TEST_F(Selecting, RefusesWhatItCannotRead) {
    EXPECT_THAT(picked({{"state:modified"}}), HasSubstr("'state'"));
    EXPECT_THAT(picked({{"@a+"}}), HasSubstr("both @ and"));
    EXPECT_THAT(picked({{"a,"}}), HasSubstr("names nothing"));
    EXPECT_THAT(picked({{}, {}, {"modle"}}), HasSubstr("not a resource type"));
    EXPECT_EQ(must(selectNodes(manifest(), {{"nothing"}})).warnings.size(), 1);
}

TEST_F(Selecting, TellsNamedNodesFromReachedOnes) {
    EXPECT_THAT(must(selectNodes(manifest(), {{"a+"}})).named, ElementsAre(indexOf("a")));
    model("marts/staging", "");
    EXPECT_EQ(selectorFor(manifest(), indexOf("a")), "a");
    EXPECT_EQ(selectorFor(manifest(), indexOf("staging")), "shop.marts.staging");
}

class Reloading : public test::SampleProject {
protected:
    Reloading() {
        write("macros/m.sql", "{% macro kind() %}{{ return('view') }}{% endmacro %}");
        write("models/a.yml", "models: [{name: a}]");
        model("a", "select 1");
        model("b", "{{ config(materialized=kind()) }}");
    }

    /// The names of the nodes that were parsed again.
    std::vector<std::string> reload() {
        manifest();
        const std::shared_ptr<const Manifest> before = loaded;
        options.buffers = buffers;
        loaded = must(loadManifest(options, before));
        std::vector<std::string> names;
        for (const auto& node : loaded->nodes) {
            if (std::ranges::find(before->nodes, node) == before->nodes.end())
                names.push_back(node->name);
        }
        return names;
    }

    Buffers buffers;
};

TEST_F(Reloading, ParsesOnlyWhatAnEditTouches) {
    options.onlyBuffersChanged = true;
    EXPECT_THAT(reload(), IsEmpty());
    buffers["models/a.sql"] = "select 2";
    EXPECT_THAT(reload(), ElementsAre("a"));
    EXPECT_EQ(sql("a"), "select 2");
    buffers["macros/m.sql"] = "{% macro kind() %}{{ return('table') }}{% endmacro %}";
    EXPECT_THAT(reload(), ElementsAre("b"));
    EXPECT_EQ(node("b").config.materialized, "table");
    buffers["models/a.yml"] = "models: [{name: a, config: {alias: z}}]";
    EXPECT_THAT(reload(), ElementsAre("a"));
    EXPECT_EQ(node("a").relation.identifier, "z");
    buffers = {{"models/new.sql", ""}};
    EXPECT_THAT(reload(), ElementsAre("a", "b", "new"));
    EXPECT_EQ(sql("a"), "select 1");
}

TEST_F(Reloading, ANewMacroOrSettingReachesEveryNode) {
    options.onlyBuffersChanged = true;
    buffers["macros/n.sql"] = "{% macro generate_schema_name(custom, node) %}mine{% endmacro %}";
    reload();
    EXPECT_EQ(node("a").relation.schema, "mine");
    buffers["dbt_project.yml"] = "name: shop\nprofile: shop\nmodels: {+materialized: table}";
    reload();
    EXPECT_EQ(node("a").config.materialized, "table");
}

TEST_F(Reloading, EveryStageOfTypingGivesSqlOrAnErrorWithAPlace) {
    const Buffers typed = {
        {"models/b.sql",
         "{{ config(materialized='incremental', incremental_strategy='microbatch', begin='2024-10-01', batch_size='day',\n"
         "event_time='at', post_hook=[{'sql': '{{ this }}'}]) }}with x as (select '{{ kind() }}' from {{ ref('a') }});"},
        {"macros/m.sql",
         "{% macro kind(n=1) %}{% for i in range(n) %}{{ run_query(i ~ ref('a')).rows }}{% endfor %}{% endmacro %}"},
        {"models/a.yml",
         "models:\n- name: a\n  versions: [{v: 1}]\n  config: &c {event_time: \"{{ var('t', 'at') }}\"}\n"
         "  tests:\n  - relationships: {to: ref('b'), config: {<<: *c}}\nsources:\n- name: s\n  tables: [{name: t}]"}};
    options.onlyBuffersChanged = true;
    request.window = {test::utc("2024-10-06"), test::utc("2024-10-07")};
    for (const auto& [path, text] : typed) {
        for (std::size_t length = 0; length <= text.size(); ++length) {
            buffers[path] = text.substr(0, length);
            reload();
            for (NodeIndex i = 0; i < loaded->nodes.size(); ++i) {
                const auto result = compileNode(*loaded, i, request);
                EXPECT_TRUE(result || typed.contains(result.error().file))
                    << buffers[path] << toText(result.error());
            }
        }
    }
    EXPECT_THAT(problems(), IsEmpty());
    EXPECT_THAT(sql("b"), HasSubstr("a_v1"));
}

TEST_F(Reloading, SeesTheDiskUnlessToldThatOnlyBuffersChanged) {
    manifest();
    scratch.write("models/a.sql", "select 3");
    options.onlyBuffersChanged = true;
    EXPECT_THAT(reload(), IsEmpty());
    options.onlyBuffersChanged = false;
    EXPECT_THAT(reload(), ElementsAre("a"));
}

} // namespace
} // namespace daybook
