{% macro any_value(expression) %}
    {{ return(adapter.dispatch('any_value', 'dbt')(expression)) }}
{% endmacro %}

{% macro default__any_value(expression) -%}
    any_value({{ expression }})
{%- endmacro %}

{% macro postgres__any_value(expression) -%}
    min({{ expression }})
{%- endmacro %}

{% macro sqlite__any_value(expression) -%}
    min({{ expression }})
{%- endmacro %}

{% macro mysql__any_value(expression) -%}
    min({{ expression }})
{%- endmacro %}

{% macro bool_or(expression) %}
    {{ return(adapter.dispatch('bool_or', 'dbt')(expression)) }}
{% endmacro %}

{% macro default__bool_or(expression) -%}
    bool_or({{ expression }})
{%- endmacro %}

{% macro sqlite__bool_or(expression) -%}
    max({{ expression }})
{%- endmacro %}

{% macro mysql__bool_or(expression) -%}
    max({{ expression }})
{%- endmacro %}

{% macro snowflake__bool_or(expression) -%}
    boolor_agg({{ expression }})
{%- endmacro %}

{% macro bigquery__bool_or(expression) -%}
    logical_or({{ expression }})
{%- endmacro %}

{# order_by_clause includes the words "order by". #}
{% macro listagg(measure, delimiter_text="','", order_by_clause=none, limit_num=none) %}
    {{ return(adapter.dispatch('listagg', 'dbt')(measure, delimiter_text, order_by_clause, limit_num)) }}
{% endmacro %}

{% macro default__listagg(measure, delimiter_text="','", order_by_clause=none, limit_num=none) -%}
    {%- set ordering = ' within group (%s)' % order_by_clause if order_by_clause -%}
    {%- if limit_num -%}
        array_to_string(array_slice(array_agg({{ measure }}){{ ordering }}, 0, {{ limit_num }}), {{ delimiter_text }})
    {%- else -%}
        listagg({{ measure }}, {{ delimiter_text }}){{ ordering }}
    {%- endif -%}
{%- endmacro %}

{% macro postgres__listagg(measure, delimiter_text="','", order_by_clause=none, limit_num=none) -%}
    {%- if limit_num -%}
        array_to_string((array_agg({{ measure }} {{ order_by_clause or '' }}))[:{{ limit_num }}], {{ delimiter_text }})
    {%- else -%}
        string_agg({{ measure }}, {{ delimiter_text }} {{ order_by_clause or '' }})
    {%- endif -%}
{%- endmacro %}

{% macro sqlite__listagg(measure, delimiter_text="','", order_by_clause=none, limit_num=none) -%}
    {%- if order_by_clause or limit_num -%}
        {{ exceptions.raise_compiler_error('dbt.listagg with an order or a limit is not available on SQLite') }}
    {%- endif -%}
    group_concat({{ measure }}, {{ delimiter_text }})
{%- endmacro %}

{% macro mysql__listagg(measure, delimiter_text="','", order_by_clause=none, limit_num=none) -%}
    {%- set limit = ' limit %s' % limit_num if limit_num -%}
    group_concat({{ measure }} {{ order_by_clause or '' }} separator {{ delimiter_text }}{{ limit }})
{%- endmacro %}

{% macro bigquery__listagg(measure, delimiter_text="','", order_by_clause=none, limit_num=none) -%}
    {%- set limit = ' limit %s' % limit_num if limit_num -%}
    string_agg({{ measure }}, {{ delimiter_text }} {{ order_by_clause or '' }}{{ limit }})
{%- endmacro %}
