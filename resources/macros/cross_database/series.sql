{# The fewest binary digits that count up to the bound. #}
{% macro get_powers_of_two(upper_bound) %}
    {{ return(adapter.dispatch('get_powers_of_two', 'dbt')(upper_bound)) }}
{% endmacro %}

{% macro default__get_powers_of_two(upper_bound) -%}
    {%- if upper_bound <= 0 -%}
        {{ exceptions.raise_compiler_error('A series needs an upper bound above zero') }}
    {%- endif -%}
    {{ return([(upper_bound | int - 1).bit_length(), 1] | max) }}
{%- endmacro %}

{# Selects generated_number, from 1 to the bound. #}
{% macro generate_series(upper_bound) %}
    {{ return(adapter.dispatch('generate_series', 'dbt')(upper_bound)) }}
{% endmacro %}

{% macro default__generate_series(upper_bound) -%}
    {%- set digits = range(dbt.get_powers_of_two(upper_bound)) -%}
    select generated_number
    from (
        select 1{% for digit in digits %} + digit_{{ digit }}.worth{% endfor %} as generated_number
        from {% for digit in digits -%}
        (select 0 as worth union all select {{ 2 ** digit }}) as digit_{{ digit }}
        {{ 'cross join ' if not loop.last }}
        {%- endfor %}
    ) as numbers
    where generated_number <= {{ upper_bound }}
    order by generated_number
{%- endmacro %}

{% macro postgres__generate_series(upper_bound) -%}
    {#- A float, as in dbt, so that dividing it does not round. -#}
    select cast(n as double precision) as generated_number from generate_series(1, {{ upper_bound }}) as n
{%- endmacro %}

{# It asks the warehouse, and is 1 while the project is parsed. #}
{% macro get_intervals_between(start_date, end_date, datepart) %}
    {{ return(adapter.dispatch('get_intervals_between', 'dbt')(start_date, end_date, datepart)) }}
{% endmacro %}

{% macro default__get_intervals_between(start_date, end_date, datepart) -%}
    {%- set answer = run_query('select ' ~ dbt.datediff(start_date, end_date, datepart)) if execute -%}
    {{ return(answer.rows[0][0] | int if answer and answer.rows else 1) }}
{%- endmacro %}

{# Selects date_day, date_month or the like, from the start up to the end, which is left out. #}
{% macro date_spine(datepart, start_date, end_date) %}
    {{ return(adapter.dispatch('date_spine', 'dbt')(datepart, start_date, end_date)) }}
{% endmacro %}

{% macro default__date_spine(datepart, start_date, end_date) -%}
    select {{ dbt.dateadd(datepart, '(generated_number - 1)', start_date) }} as date_{{ datepart }}
    from ({{ dbt.generate_series(dbt.get_intervals_between(start_date, end_date, datepart)) }}) as steps
{%- endmacro %}

{% macro convert_datetime(date_str, date_fmt) %}
    {{ return(modules.datetime.datetime.strptime(date_str | string, date_fmt)) }}
{% endmacro %}

{# Each day from the start to the end, both included; as datetimes if out_fmt is none. #}
{% macro dates_in_range(start_date_str, end_date_str=none, in_fmt='%Y%m%d', out_fmt='%Y%m%d') %}
    {% set first = dbt.convert_datetime(start_date_str, in_fmt) %}
    {% set last = first if end_date_str is none else dbt.convert_datetime(end_date_str, in_fmt) %}
    {% if last < first %}
        {{ exceptions.raise_compiler_error('The range from %s to %s runs backwards' % (start_date_str, end_date_str)) }}
    {% endif %}
    {% set days = [] %}
    {% for offset in range((last - first).days + 1) %}
        {% set day = first + modules.datetime.timedelta(days=offset) %}
        {% do days.append(day.strftime(out_fmt) if out_fmt else day) %}
    {% endfor %}
    {{ return(days) }}
{% endmacro %}

{# The days of "20241006" or of "20241006,20241009". #}
{% macro partition_range(raw_partition_date, date_fmt='%Y%m%d') %}
    {% set ends = (raw_partition_date | string).split(',') | map('trim') | list %}
    {% if ends | length > 2 %}
        {{ exceptions.raise_compiler_error('Expected one date or two, not ' ~ raw_partition_date) }}
    {% endif %}
    {{ return(dbt.dates_in_range(ends | first, ends | last, in_fmt=date_fmt)) }}
{% endmacro %}
