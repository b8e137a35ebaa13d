{% macro cast(field, type) %}
    {{ return(adapter.dispatch('cast', 'dbt')(field, type)) }}
{% endmacro %}

{% macro default__cast(field, type) -%}
    cast({{ field }} as {{ type }})
{%- endmacro %}

{% macro sqlite__cast(field, type) -%}
    {#- A cast to a type of time would keep only the year. -#}
    {%- set name = type | trim | lower -%}
    {%- if name == 'date' -%}
        date({{ field }}, 'auto')
    {%- elif name.startswith(('timestamp', 'datetime')) -%}
        datetime({{ field }}, 'auto')
    {%- else -%}
        cast({{ field }} as {{ type }})
    {%- endif -%}
{%- endmacro %}

{% macro mysql__cast(field, type) -%}
    {%- set name = type | trim | lower -%}
    {%- set castable = {
        'text': 'char', 'varchar': 'char', 'int': 'signed', 'integer': 'signed', 'bigint': 'signed',
        'boolean': 'signed', 'float': 'double', 'timestamp': 'datetime(6)'
    } -%}
    cast({{ field }} as {{ castable.get(name, name | replace('numeric', 'decimal')) }})
{%- endmacro %}

{% macro snowflake__cast(field, type) -%}
    {%- if type | upper in ('GEOGRAPHY', 'GEOMETRY') -%}
        to_{{ type | lower }}({{ field }})
    {%- else -%}
        cast({{ field }} as {{ type }})
    {%- endif -%}
{%- endmacro %}

{# NULL in place of an error, where the warehouse can do that. #}
{% macro safe_cast(field, type) %}
    {{ return(adapter.dispatch('safe_cast', 'dbt')(field, type)) }}
{% endmacro %}

{% macro default__safe_cast(field, type) -%}
    {{ dbt.cast(field, type) }}
{%- endmacro %}

{% macro snowflake__safe_cast(field, type) -%}
    {#- try_cast takes only text, and gives no semi-structured type. -#}
    {%- set text = "'%s'" % field if field is number else field -%}
    {%- if type | upper in ('GEOGRAPHY', 'GEOMETRY') -%}
        try_to_{{ type | lower }}({{ text }})
    {%- elif type | upper in ('VARIANT', 'ARRAY', 'OBJECT') -%}
        cast({{ field }} as {{ type }})
    {%- else -%}
        try_cast({{ text }} as {{ type }})
    {%- endif -%}
{%- endmacro %}

{% macro bigquery__safe_cast(field, type) -%}
    safe_cast({{ field }} as {{ type }})
{%- endmacro %}

{% macro cast_bool_to_text(field) %}
    {{ return(adapter.dispatch('cast_bool_to_text', 'dbt')(field)) }}
{% endmacro %}

{% macro default__cast_bool_to_text(field) -%}
    cast({{ field }} as {{ dbt.type_string() }})
{%- endmacro %}

{% macro sqlite__cast_bool_to_text(field) -%}
    case when {{ field }} then 'true' when not ({{ field }}) then 'false' end
{%- endmacro %}

{% macro mysql__cast_bool_to_text(field) -%}
    {{ dbt.sqlite__cast_bool_to_text(field) }}
{%- endmacro %}
