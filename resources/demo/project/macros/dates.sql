{# The days that a partitioned model replaces: those of the vars, or else the last three. #}
{% macro first_day() -%}
    {{ var('start_date', modules.datetime.date.today() - modules.datetime.timedelta(days=2)) }}
{%- endmacro %}

{% macro final_day() -%}
    {{ var('end_date', modules.datetime.date.today()) }}
{%- endmacro %}

{% macro quoted_days() %}
    {% set days = [] %}
    {% for day in dates_in_range(first_day(), final_day(), in_fmt='%Y-%m-%d', out_fmt='%Y-%m-%d') %}
        {% do days.append("'" ~ day ~ "'") %}
    {% endfor %}
    {{ return(days) }}
{% endmacro %}
