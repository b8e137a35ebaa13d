{% macro current_timestamp() %}
    {{ return(adapter.dispatch('current_timestamp', 'dbt')()) }}
{% endmacro %}

{% macro default__current_timestamp() -%}
    now()
{%- endmacro %}

{% macro sqlite__current_timestamp() -%}
    datetime('now')
{%- endmacro %}

{% macro mysql__current_timestamp() -%}
    current_timestamp(6)
{%- endmacro %}

{% macro snowflake__current_timestamp() -%}
    convert_timezone('UTC', current_timestamp())
{%- endmacro %}

{% macro bigquery__current_timestamp() -%}
    current_timestamp()
{%- endmacro %}

{# The session's wall clock. #}
{% macro current_timestamp_backcompat() %}
    {{ return(adapter.dispatch('current_timestamp_backcompat', 'dbt')()) }}
{% endmacro %}

{% macro default__current_timestamp_backcompat() -%}
    {{ dbt.current_timestamp() }}
{%- endmacro %}

{% macro postgres__current_timestamp_backcompat() -%}
    localtimestamp
{%- endmacro %}

{% macro snowflake__current_timestamp_backcompat() -%}
    cast(current_timestamp() as timestamp)
{%- endmacro %}

{# UTC's wall clock. #}
{% macro current_timestamp_in_utc_backcompat() %}
    {{ return(adapter.dispatch('current_timestamp_in_utc_backcompat', 'dbt')()) }}
{% endmacro %}

{% macro default__current_timestamp_in_utc_backcompat() -%}
    {{ dbt.current_timestamp() }}
{%- endmacro %}

{% macro postgres__current_timestamp_in_utc_backcompat() -%}
    (now() at time zone 'UTC')
{%- endmacro %}

{% macro mysql__current_timestamp_in_utc_backcompat() -%}
    utc_timestamp(6)
{%- endmacro %}

{% macro snowflake__current_timestamp_in_utc_backcompat() -%}
    sysdate()
{%- endmacro %}

{% macro py_current_timestring() %}
    {{ return(modules.datetime.datetime.now().strftime('%Y%m%d%H%M%S%f')) }}
{% endmacro %}
