{# On MySQL these are the names that a cast takes. #}

{% macro type_string() %}
    {{ return(adapter.dispatch('type_string', 'dbt')()) }}
{% endmacro %}

{% macro default__type_string() -%}
    text
{%- endmacro %}

{% macro mysql__type_string() -%}
    char
{%- endmacro %}

{% macro bigquery__type_string() -%}
    string
{%- endmacro %}

{% macro type_timestamp() %}
    {{ return(adapter.dispatch('type_timestamp', 'dbt')()) }}
{% endmacro %}

{% macro default__type_timestamp() -%}
    timestamp
{%- endmacro %}

{% macro sqlite__type_timestamp() -%}
    text
{%- endmacro %}

{% macro mysql__type_timestamp() -%}
    datetime(6)
{%- endmacro %}

{% macro type_float() %}
    {{ return(adapter.dispatch('type_float', 'dbt')()) }}
{% endmacro %}

{% macro default__type_float() -%}
    float
{%- endmacro %}

{% macro mysql__type_float() -%}
    double
{%- endmacro %}

{% macro bigquery__type_float() -%}
    float64
{%- endmacro %}

{% macro type_numeric() %}
    {{ return(adapter.dispatch('type_numeric', 'dbt')()) }}
{% endmacro %}

{% macro default__type_numeric() -%}
    numeric(28,6)
{%- endmacro %}

{% macro mysql__type_numeric() -%}
    decimal(28,6)
{%- endmacro %}

{% macro bigquery__type_numeric() -%}
    numeric
{%- endmacro %}

{% macro type_bigint() %}
    {{ return(adapter.dispatch('type_bigint', 'dbt')()) }}
{% endmacro %}

{% macro default__type_bigint() -%}
    bigint
{%- endmacro %}

{% macro mysql__type_bigint() -%}
    signed
{%- endmacro %}

{% macro type_int() %}
    {{ return(adapter.dispatch('type_int', 'dbt')()) }}
{% endmacro %}

{% macro default__type_int() -%}
    integer
{%- endmacro %}

{% macro mysql__type_int() -%}
    signed
{%- endmacro %}

{% macro bigquery__type_int() -%}
    int64
{%- endmacro %}

{% macro type_boolean() %}
    {{ return(adapter.dispatch('type_boolean', 'dbt')()) }}
{% endmacro %}

{% macro default__type_boolean() -%}
    boolean
{%- endmacro %}

{% macro mysql__type_boolean() -%}
    signed
{%- endmacro %}
