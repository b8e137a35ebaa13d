{% macro run_query(sql) %}
    {% call statement('run_query_statement', fetch_result=true) %}{{ sql }}{% endcall %}
    {% do return(load_result('run_query_statement').table) %}
{% endmacro %}

{% macro load_cached_relation(relation) %}
    {% do return(adapter.get_relation(relation.database, relation.schema, relation.identifier)) %}
{% endmacro %}

{% macro load_relation(relation) %}{% do return(load_cached_relation(relation)) %}{% endmacro %}

{% macro get_or_create_relation(database, schema, identifier, type) %}
    {% set found = adapter.get_relation(database, schema, identifier) %}
    {% do return((found is not none, found or api.Relation.create(database, schema, identifier, type))) %}
{% endmacro %}

{% macro get_columns_in_relation(relation) %}
    {% do return(adapter.get_columns_in_relation(relation)) %}
{% endmacro %}

{% macro get_empty_subquery_sql(select_sql, select_sql_header=none) -%}
    {{ select_sql_header or '' }}
    select * from (
        {{ select_sql }}
    ) as no_rows where false limit 0
{%- endmacro %}

{% macro get_columns_in_query(select_sql) %}
    {% do return(run_query(get_empty_subquery_sql(select_sql)).column_names | list) %}
{% endmacro %}

{% macro get_quoted_csv(column_names) %}
    {% set quoted = [] %}
    {% for name in column_names %}{% do quoted.append(adapter.quote(name)) %}{% endfor %}
    {% do return(quoted | join(', ')) %}
{% endmacro %}

{% macro list_relations_without_caching(schema_relation) %}
    {% do return(adapter.list_relations_without_caching(schema_relation)) %}
{% endmacro %}

{% macro create_table_as(temporary, relation, compiled_code, language='sql') -%}
    create {{ 'temporary ' if temporary }}table {{ relation.include(database=not temporary, schema=not temporary) }} as
    {{ compiled_code }}
{% endmacro %}

{% macro get_create_table_as_sql(temporary, relation, sql) %}
    {% do return(create_table_as(temporary, relation, sql)) %}
{% endmacro %}

{% macro create_view_as(relation, sql) -%}
    create view {{ relation }} as
    {{ sql }}
{% endmacro %}

{% macro create_schema(relation) %}{% do return(adapter.create_schema(relation)) %}{% endmacro %}

{% macro drop_relation(relation) %}{% do return(adapter.drop_relation(relation)) %}{% endmacro %}

{% macro drop_relation_if_exists(relation) %}
    {% do return('' if relation is none else adapter.drop_relation(relation)) %}
{% endmacro %}

{% macro drop_schema(relation) %}{% do return(adapter.drop_schema(relation)) %}{% endmacro %}

{% macro default__drop_schema(relation) %}
    {% do run_query('drop schema if exists ' ~ relation.without_identifier() ~ ' cascade') %}
{% endmacro %}

{% macro postgres__drop_schema(relation) %}
    {% do default__drop_schema(relation.include(database=false)) %}
{% endmacro %}

{% macro mysql__drop_schema(relation) %}
    {% do run_query('drop schema if exists ' ~ adapter.quote(relation.schema)) %}
{% endmacro %}

{% macro sqlite__drop_schema(relation) %}
    {% for member in adapter.list_relations_without_caching(relation) %}{% do adapter.drop_relation(member) %}{% endfor %}
{% endmacro %}

{% macro default__rename_relation(from_relation, to_relation) %}
    {% do run_query('alter table ' ~ from_relation ~ ' rename to ' ~ to_relation) %}
{% endmacro %}

{% macro postgres__rename_relation(from_relation, to_relation) %}
    {% do default__rename_relation(from_relation, to_relation.include(database=false, schema=false)) %}
{% endmacro %}

{% macro default__truncate_relation(relation) %}{% do run_query('truncate table ' ~ relation) %}{% endmacro %}

{% macro sqlite__truncate_relation(relation) %}{% do run_query('delete from ' ~ relation) %}{% endmacro %}
