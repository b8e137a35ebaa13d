{# Each test selects the rows that fail it. #}

{% test unique(model, column_name) %}
    {{ return(adapter.dispatch('test_unique', 'dbt')(model, column_name)) }}
{% endtest %}

{% macro default__test_unique(model, column_name) -%}
    select {{ column_name }} as unique_field, count(*) as n_records
    from {{ model }}
    where {{ column_name }} is not null
    group by 1
    having count(*) > 1
{%- endmacro %}

{% test not_null(model, column_name) %}
    {{ return(adapter.dispatch('test_not_null', 'dbt')(model, column_name)) }}
{% endtest %}

{% macro default__test_not_null(model, column_name) -%}
    select {{ '*' if should_store_failures() else column_name }}
    from {{ model }}
    where {{ column_name }} is null
{%- endmacro %}

{% test accepted_values(model, column_name, values, quote=true) %}
    {{ return(adapter.dispatch('test_accepted_values', 'dbt')(model, column_name, values, quote)) }}
{% endtest %}

{% macro default__test_accepted_values(model, column_name, values, quote=true) -%}
    {%- set wrapper = "'%s'" if quote else '%s' -%}
    select value_field, n_records
    from (select {{ column_name }} as value_field, count(*) as n_records from {{ model }} group by 1) as seen
    where value_field not in (
        {%- for value in values %}{{ wrapper | format(value) }}{{ ', ' if not loop.last }}{% endfor -%}
    )
{%- endmacro %}

{% test relationships(model, column_name, to, field) %}
    {{ return(adapter.dispatch('test_relationships', 'dbt')(model, column_name, to, field)) }}
{% endtest %}

{% macro default__test_relationships(model, column_name, to, field) -%}
    select referring.from_field
    from (select {{ column_name }} as from_field from {{ model }}) as referring
    left join (select {{ field }} as to_field from {{ to }}) as referred on referred.to_field = referring.from_field
    where referring.from_field is not null and referred.to_field is null
{%- endmacro %}
