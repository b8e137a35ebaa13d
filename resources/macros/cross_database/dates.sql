{# A date part in its plain form, with its length in either months or seconds. #}
{% macro _date_part(datepart) %}
    {% set name = (datepart | trim | trim("'") | lower).removesuffix('s') %}
    {% set months = {'year': 12, 'quarter': 3, 'month': 1} %}
    {% set seconds = {
        'week': 604800, 'day': 86400, 'hour': 3600, 'minute': 60, 'second': 1,
        'millisecond': 0.001, 'microsecond': 0.000001
    } %}
    {% if name not in months and name not in seconds %}
        {{ exceptions.raise_compiler_error("'%s' is not a date part. Use one of: %s" % (
            datepart, (months | list + seconds | list) | join(', ')
        )) }}
    {% endif %}
    {{ return({'name': name, 'months': months.get(name), 'seconds': seconds.get(name)}) }}
{% endmacro %}

{% macro date(year, month, day) %}
    {{ return(adapter.dispatch('date', 'dbt')(year, month, day)) }}
{% endmacro %}

{% macro default__date(year, month, day) -%}
    {{ dbt.cast("'%s'" % modules.datetime.date(year, month, day), 'date') }}
{%- endmacro %}

{# A day past the end of the month becomes its last. #}
{% macro dateadd(datepart, interval, from_date_or_timestamp) %}
    {{ return(adapter.dispatch('dateadd', 'dbt')(datepart, interval, from_date_or_timestamp)) }}
{% endmacro %}

{% macro default__dateadd(datepart, interval, from_date_or_timestamp) -%}
    dateadd({{ datepart }}, {{ interval }}, {{ from_date_or_timestamp }})
{%- endmacro %}

{% macro postgres__dateadd(datepart, interval, from_date_or_timestamp) -%}
    {%- set unit = '3 months' if datepart | lower == 'quarter' else '1 ' ~ datepart -%}
    ({{ from_date_or_timestamp }} + ({{ interval }}) * interval '{{ unit }}')
{%- endmacro %}

{% macro sqlite__dateadd(datepart, interval, from_date_or_timestamp) -%}
    {#- Times are compared as text, so a date stays a date. -#}
    {%- set part = dbt._date_part(datepart) -%}
    {%- set start = "%s, 'auto'" % from_date_or_timestamp -%}
    {%- set moved -%}
        {%- if part.months -%}
            {%- set months = '(%s) * %d' % (interval, part.months) -%}
            min(
                datetime({{ start }}, ({{ months }}) || ' months'),
                date({{ start }}, 'start of month', ({{ months }} + 1) || ' months', '-1 day') || ' ' || time({{ start }})
            )
        {%- else -%}
            datetime({{ start }}, (({{ interval }}) * {{ part.seconds }}) || ' seconds')
        {%- endif -%}
    {%- endset -%}
    {%- if part.months or part.seconds >= 86400 -%}
        substr({{ moved }}, 1, iif({{ from_date_or_timestamp }} like '____-__-__', 10, 19))
    {%- else -%}
        {{ moved }}
    {%- endif -%}
{%- endmacro %}

{% macro mysql__dateadd(datepart, interval, from_date_or_timestamp) -%}
    timestampadd({{ datepart }}, {{ interval }}, {{ from_date_or_timestamp }})
{%- endmacro %}

{% macro bigquery__dateadd(datepart, interval, from_date_or_timestamp) -%}
    datetime_add(cast({{ from_date_or_timestamp }} as datetime), interval {{ interval }} {{ datepart }})
{%- endmacro %}

{# For datediff. `months` and `seconds` are patterns for the SQL that counts them from the start of year 0 or 1970. #}
{% macro _boundaries_between(first_date, second_date, datepart, months, seconds, type) -%}
    {%- set part = dbt._date_part(datepart) -%}
    {%- set counts = [] -%}
    {%- for time in (second_date, first_date) -%}
        {#- 1970 began four days into a week that starts on Sunday. -#}
        {%- set elapsed = (months if part.months else seconds).format(time) ~ (' + 345600' if part.name == 'week') -%}
        {%- do counts.append('floor((%s) / %f)' % (elapsed, part.months or part.seconds)) -%}
    {%- endfor -%}
    cast({{ counts | join(' - ') }} as {{ type }})
{%- endmacro %}

{# How many boundaries of the date part lie between the two. #}
{% macro datediff(first_date, second_date, datepart) %}
    {{ return(adapter.dispatch('datediff', 'dbt')(first_date, second_date, datepart)) }}
{% endmacro %}

{% macro default__datediff(first_date, second_date, datepart) -%}
    datediff({{ datepart }}, {{ first_date }}, {{ second_date }})
{%- endmacro %}

{# The rows must be those that dbt makes. Its types decide whether a division rounds, and going back to the same
   weekday, it counts one week more. #}
{% macro postgres__datediff(first_date, second_date, datepart) -%}
    {%- set name = dbt._date_part(datepart).name -%}
    {%- set first, second = 'cast(%s as timestamp)' % first_date, 'cast(%s as timestamp)' % second_date -%}
    {%- set boundaries = dbt._boundaries_between(
        first, second, name,
        months='extract(year from {0}) * 12 + extract(month from {0}) - 1',
        seconds='extract(epoch from {0})',
        type='integer' if name in ('day', 'week') else 'double precision'
    ) -%}
    {%- if name == 'week' -%}
        ({{ boundaries }}
            - cast({{ first }} > {{ second }} and extract(dow from {{ first }}) = extract(dow from {{ second }}) as integer))
    {%- else -%}
        {{ boundaries }}
    {%- endif -%}
{%- endmacro %}

{% macro sqlite__datediff(first_date, second_date, datepart) -%}
    {{- dbt._boundaries_between(
        first_date, second_date, datepart,
        months="strftime('%Y', {0}, 'auto') * 12 + strftime('%m', {0}, 'auto') - 1",
        seconds="unixepoch({0}, 'auto') + substr(strftime('%f', {0}, 'auto'), 3) + 0.0000005",
        type='integer'
    ) -}}
{%- endmacro %}

{% macro mysql__datediff(first_date, second_date, datepart) -%}
    {{- dbt._boundaries_between(
        first_date, second_date, datepart,
        months='year({0}) * 12 + month({0}) - 1',
        seconds="timestampdiff(microsecond, '1970-01-01', {0}) * 0.000001",
        type='signed'
    ) -}}
{%- endmacro %}

{% macro bigquery__datediff(first_date, second_date, datepart) -%}
    datetime_diff(cast({{ second_date }} as datetime), cast({{ first_date }} as datetime), {{ datepart }})
{%- endmacro %}

{% macro date_trunc(datepart, date) %}
    {{ return(adapter.dispatch('date_trunc', 'dbt')(datepart, date)) }}
{% endmacro %}

{% macro default__date_trunc(datepart, date) -%}
    date_trunc('{{ datepart }}', {{ date }})
{%- endmacro %}

{% macro sqlite__date_trunc(datepart, date) -%}
    {%- set part = dbt._date_part(datepart) -%}
    {%- set clock = {'hour': '%H:00:00', 'minute': '%H:%M:00', 'second': '%H:%M:%S'} -%}
    {%- if part.months -%}
        {%- set past = "(strftime('%%m', %s, 'auto') - 1) %% %d" % (date, part.months) -%}
        date({{ date }}, 'auto', 'start of month', -({{ past }}) || ' months')
    {%- elif part.seconds >= 86400 -%}
        date({{ date }}, 'auto'{{ ", '-6 days', 'weekday 1'" if part.name == 'week' }})
    {%- else -%}
        strftime('%Y-%m-%d {{ clock.get(part.name, '%H:%M:%f') }}', {{ date }}, 'auto')
    {%- endif -%}
{%- endmacro %}

{% macro mysql__date_trunc(datepart, date) -%}
    {#- 1900 began on a Monday, so that whole weeks from it end on one. -#}
    {%- set origin = "cast('1900-01-01' as datetime)" -%}
    timestampadd({{ datepart }}, timestampdiff({{ datepart }}, {{ origin }}, {{ date }}), {{ origin }})
{%- endmacro %}

{% macro bigquery__date_trunc(datepart, date) -%}
    timestamp_trunc(cast({{ date }} as timestamp), {{ datepart }})
{%- endmacro %}

{% macro last_day(date, datepart) %}
    {{ return(adapter.dispatch('last_day', 'dbt')(date, datepart)) }}
{% endmacro %}

{% macro default__last_day(date, datepart) -%}
    {{ dbt.default_last_day(date, datepart) }}
{%- endmacro %}

{% macro default_last_day(date, datepart) -%}
    {%- set next_start = dbt.dateadd(datepart, 1, dbt.date_trunc(datepart, date)) -%}
    {{ dbt.cast(dbt.dateadd('day', -1, next_start), 'date') }}
{%- endmacro %}
