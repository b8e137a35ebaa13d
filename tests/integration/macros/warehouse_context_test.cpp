#include "support/project.h"

#include <gmock/gmock.h>

/// What templates do with a live warehouse. The expected texts are those that dbt 1.11 gives.
namespace daybook::test {
namespace {

using testing::ElementsAre;

class WarehouseContext : public testing::Test {
protected:
    WarehouseContext() {
        warehouse.execute("create table a (id int, s varchar(5), t text, n numeric(4,1));"
                          "insert into a (id) values (1), (2); create table b (id int)");
        project.source("a");
        project.source("b");
        project.model("base", "select id from {{ source('raw', 'a') }}");
        project.write("models/base.yml", "models: [{name: base, columns: [{name: id, description: The key, "
                                         "config: {tags: [k], meta: {x: 1}}, data_tests: [unique]}]}]");
    }

    /// What the template prints in a run.
    std::string printed(const std::string& text) const {
        project.model("probe",
                      "{{ config(materialized='table') }} select $q${% if execute %}" + text +
                          "{% endif %}$q$::text as v -- {{ source('raw', 'a') }} {{ source('raw', 'b') }}");
        const RunSummary run = project.run({.selection = {{"probe"}}});
        return isSuccess(run.outcome) ? warehouse.rows("select v from probe").at(0) : messages(run);
    }

    void addToProjectFile(const std::string& yaml) const {
        project.write("dbt_project.yml", project.folder().read("dbt_project.yml") + "\n" + yaml);
    }

    TestWarehouse warehouse{Engine::Postgres};
    TestProject project{warehouse};
};

TEST_F(WarehouseContext, KeepsTheResultsOfStatements) {
    EXPECT_EQ(printed("{% set r, t = adapter.execute('select 1 as a, 2 as b', fetch=true) %}"
                      "{{ t.rows[0]['b'] }} {{ r.rows_affected }}"),
              "2 1");
    EXPECT_EQ(printed("{% do store_result('x', 'fine', run_query('select 5 as n')) %}"
                      "{{ load_result('x').response }} {{ load_result('x').data }}"),
              "fine [(5,)]");
}

TEST_F(WarehouseContext, ReshapesATable) {
    EXPECT_EQ(printed("{% set t = run_query('select 1 as a, 2 as b union all select 3, 4') %}"
                      "{{ t.select(['b']).rows[1][0] }} {{ t.exclude(['b']).column_names }} "
                      "{{ t.rename(column_names={'a': 'z'}).column_names }} {{ t.limit(1).rows | length }} "
                      "{{ t.rows[0].items() }}"),
              "4 ('a',) ('z', 'b') 1 (('a', 1), ('b', 2))");
}

TEST_F(WarehouseContext, DescribesColumns) {
    EXPECT_EQ(printed("{% for c in adapter.get_missing_columns(source('raw', 'a'), source('raw', 'b')) %}"
                      "{{ c.name }} {{ c.data_type }};{% endfor %}"),
              "s character varying(5);t text;n numeric(4,1);");
    EXPECT_EQ(
        printed("{{ api.Column.create('n', 'string').data_type }} {{ api.Column('n', 'varchar').data_type }} "
                "{{ api.Column.from_description('n', 'numeric(10,2)').numeric_scale }}"),
        "TEXT character varying(256) 2");
    EXPECT_EQ(
        printed(
            "{{ adapter.quote_as_configured('x', 'identifier') }} {{ adapter.quote_as_configured('x', 'column') }}"),
        "\"x\" x");
}

TEST_F(WarehouseContext, MakesChangesAndDropsRelations) {
    EXPECT_EQ(
        printed(
            "{% set r = api.Relation.create(target.database, 'extra', 'z', 'table') %}"
            "{% do adapter.create_schema(r) %}{% do run_query('create table ' ~ r ~ ' as select 1 as n') %}"
            "{% do adapter.truncate_relation(r) %}{% set moved = r.replace_path(identifier='y') %}"
            "{% do adapter.rename_relation(r, moved) %}{{ run_query('select count(*) from ' ~ moved)[0][0] }} "
            "{% do adapter.drop_relation(moved) %}{{ load_relation(moved) }} "
            "{{ adapter.check_schema_exists(r.database, r.schema) }} {% do adapter.drop_schema(r) %}"
            "{{ adapter.check_schema_exists(r.database, r.schema) }}"),
        "0 None True False");
}

TEST_F(WarehouseContext, ShowsTheGraph) {
    EXPECT_EQ(
        printed(
            "{% set n = graph.nodes['model.shop.base'] %}{{ n.columns.id.description }} {{ n.columns.id.tags }} "
            "{{ n.columns.id.meta }} {{ n.sources }} {{ n.depends_on.nodes }} {{ n.path }} {{ n.patch_path }}"),
        "The key ['k'] {'x': 1} [['raw', 'a']] ['source.shop.raw.a'] base.sql shop://models/base.yml");
    EXPECT_EQ(
        printed("{% for n in graph.nodes.values() if n.resource_type == 'test' %}{{ n.test_metadata.name }} "
                "{{ n.attached_node }} {{ n.column_name }} {{ n.depends_on.macros[0] }}{% endfor %}"),
        "unique model.shop.base id macro.dbt.test_unique");
}

TEST_F(WarehouseContext, HasTheHelpers) {
    EXPECT_EQ(
        printed(
            "{{ render('{{ 1 + 1 }}') }} {{ try_or_compiler_error('bad', modules.datetime.date, 2024, 1, 2) }} "
            "{{ diff_of_two_dicts({'s': ['a', 'B'], 't': ['c']}, {'S': ['b']}) }} {{ toyaml({'b': 1, 'a': 'x'}) }}"),
        "2 2024-01-02 {'s': ['a'], 't': ['c']} b: 1\na: x\n");
}

TEST_F(WarehouseContext, AHeaderSetByACallRunsBeforeTheModel) {
    project.model("headed", "{{ config(materialized='table') }}{% call set_sql_header(config) %}"
                            "create temporary table nine as select 9 as n;{% endcall %} select n from nine");
    project.run({.selection = {{"headed"}}});
    EXPECT_EQ(warehouse.number("select n from headed"), 9);
}

TEST_F(WarehouseContext, HooksQueryWhenTheyAreReachedAndTheLastSeeEachResult) {
    warehouse.execute("create table log (id serial, what text)");
    project.write("macros/notes.sql", R"(
        {% macro note(what) %}insert into log (what) values ('{{ what }}');{% endmacro %}
        {% macro rows_of(table) %}{{ note(run_query('select count(*) from ' ~ table)[0][0]) if execute }}{% endmacro %}
        {% macro note_results(results) %}{% for r in results | sort(attribute='node.name') %}
            {{ note([r.node.name, r.status, r.to_dict().adapter_response.get('rows_affected'), r.failures] | join(' ')) }}
        {% endfor %}{% endmacro %})");
    addToProjectFile(
        R"(on-run-start: ["{{ note('start') }}", "{{ rows_of('log') }}"])"
        "\n"
        R"(on-run-end: ["{{ note_results(results) }}", "{{ note(schemas | sort | join(' ')) }}"])");
    project.model("hooked",
                  R"({{ config(materialized='table', schema='other', post_hook='{{ rows_of(this) }}') }}
                               select * from {{ source('raw', 'a') }})");
    project.model("broken", "{{ config(materialized='table') }} select 1 / 0 as n");
    project.model("child", "select * from {{ ref('broken') }}");
    project.write("tests/finds_two.sql", "select * from a");
    project.write("tests/is_wrong.sql", "select * from nowhere");
    project.run({.command = Command::Build, .selection = {.exclude = {"base"}}});
    EXPECT_THAT(warehouse.rows("select what from log order by id"),
                ElementsAre("start", "1", "2", "broken error None None", "child skipped None None",
                            "finds_two fail None 2", "hooked success 2 None", "is_wrong error None None",
                            "public_other"));
}

} // namespace
} // namespace daybook::test
