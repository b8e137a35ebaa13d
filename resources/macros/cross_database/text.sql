{% macro concat(fields) %}
    {{ return(adapter.dispatch('concat', 'dbt')(fields)) }}
{% endmacro %}

{% macro default__concat(fields) -%}
    {{ fields | join(' || ') }}
{%- endmacro %}

{% macro mysql__concat(fields) -%}
    concat({{ fields | join(', ') }})
{%- endmacro %}

{# The MD5 of the value as text, in hex. #}
{% macro hash(field) %}
    {{ return(adapter.dispatch('hash', 'dbt')(field)) }}
{% endmacro %}

{% macro default__hash(field) -%}
    md5(cast({{ field }} as {{ dbt.type_string() }}))
{%- endmacro %}

{% macro bigquery__hash(field) -%}
    to_hex({{ dbt.default__hash(field) }})
{%- endmacro %}

{# In characters. #}
{% macro length(expression) %}
    {{ return(adapter.dispatch('length', 'dbt')(expression)) }}
{% endmacro %}

{% macro default__length(expression) -%}
    length({{ expression }})
{%- endmacro %}

{% macro mysql__length(expression) -%}
    char_length({{ expression }})
{%- endmacro %}

{# From 1, or 0 if it is absent. #}
{% macro position(substring_text, string_text) %}
    {{ return(adapter.dispatch('position', 'dbt')(substring_text, string_text)) }}
{% endmacro %}

{% macro default__position(substring_text, string_text) -%}
    position({{ substring_text }} in {{ string_text }})
{%- endmacro %}

{% macro sqlite__position(substring_text, string_text) -%}
    instr({{ string_text }}, {{ substring_text }})
{%- endmacro %}

{% macro bigquery__position(substring_text, string_text) -%}
    strpos({{ string_text }}, {{ substring_text }})
{%- endmacro %}

{% macro replace(field, old_chars, new_chars) %}
    {{ return(adapter.dispatch('replace', 'dbt')(field, old_chars, new_chars)) }}
{% endmacro %}

{% macro default__replace(field, old_chars, new_chars) -%}
    replace({{ field }}, {{ old_chars }}, {{ new_chars }})
{%- endmacro %}

{% macro right(string_text, length_expression) %}
    {{ return(adapter.dispatch('right', 'dbt')(string_text, length_expression)) }}
{% endmacro %}

{% macro default__right(string_text, length_expression) -%}
    right({{ string_text }}, {{ length_expression }})
{%- endmacro %}

{% macro sqlite__right(string_text, length_expression) -%}
    substr({{ string_text }}, -({{ length_expression }}), {{ length_expression }})
{%- endmacro %}

{# Parts count from 1, or from the end if the number is negative. #}
{% macro split_part(string_text, delimiter_text, part_number) %}
    {{ return(adapter.dispatch('split_part', 'dbt')(string_text, delimiter_text, part_number)) }}
{% endmacro %}

{% macro default__split_part(string_text, delimiter_text, part_number) -%}
    split_part({{ string_text }}, {{ delimiter_text }}, {{ part_number }})
{%- endmacro %}

{% macro sqlite__split_part(string_text, delimiter_text, part_number) -%}
    {#- The parts become a JSON array, cut where a unit separator stands in for the delimiter. -#}
    iif({{ string_text }} is null, null, coalesce(json_extract(
        '[' || replace(json_quote(replace({{ string_text }}, {{ delimiter_text }}, char(31))), '\u001f', '","') || ']',
        '$[' || iif({{ part_number }} < 0, '#' || ({{ part_number }}), ({{ part_number }}) - 1) || ']'
    ), ''))
{%- endmacro %}

{% macro mysql__split_part(string_text, delimiter_text, part_number) -%}
    if(
        substring_index({{ string_text }}, {{ delimiter_text }}, abs({{ part_number }}) - 1) = binary {{ string_text }},
        '',
        substring_index(
            substring_index({{ string_text }}, {{ delimiter_text }}, {{ part_number }}),
            {{ delimiter_text }},
            -sign({{ part_number }})
        )
    )
{%- endmacro %}

{% macro bigquery__split_part(string_text, delimiter_text, part_number) -%}
    {%- set parts = 'split(%s, %s)' % (string_text, delimiter_text) -%}
    {%- if part_number is number and part_number < 0 -%}
        array_reverse({{ parts }})[safe_ordinal({{ -part_number }})]
    {%- else -%}
        {{ parts }}[safe_ordinal({{ part_number }})]
    {%- endif -%}
{%- endmacro %}

{# It only adds the quotes: see escape_single_quotes. #}
{% macro string_literal(value) %}
    {{ return(adapter.dispatch('string_literal', 'dbt')(value)) }}
{% endmacro %}

{% macro default__string_literal(value) -%}
    '{{ value }}'
{%- endmacro %}

{% macro bigquery__string_literal(value) -%}
    '''{{ value }}'''
{%- endmacro %}

{% macro escape_single_quotes(expression) %}
    {{ return(adapter.dispatch('escape_single_quotes', 'dbt')(expression)) }}
{% endmacro %}

{% macro default__escape_single_quotes(expression) -%}
    {{ expression | replace("'", "''") }}
{%- endmacro %}

{% macro snowflake__escape_single_quotes(expression) -%}
    {{ expression | replace("'", "\\'") }}
{%- endmacro %}

{% macro bigquery__escape_single_quotes(expression) -%}
    {{ dbt.snowflake__escape_single_quotes(expression) }}
{%- endmacro %}
