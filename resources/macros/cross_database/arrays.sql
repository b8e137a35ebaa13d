{# SQLite and MySQL have no arrays, so JSON arrays stand in for them. #}

{# data_type is that of an empty array. #}
{% macro array_construct(inputs=[], data_type=dbt.type_int()) %}
    {{ return(adapter.dispatch('array_construct', 'dbt')(inputs, data_type)) }}
{% endmacro %}

{% macro default__array_construct(inputs=[], data_type=dbt.type_int()) -%}
    array[{{ inputs | join(', ') }}]{{ '::%s[]' % data_type if not inputs }}
{%- endmacro %}

{% macro sqlite__array_construct(inputs=[], data_type=dbt.type_int()) -%}
    json_array({{ inputs | join(', ') }})
{%- endmacro %}

{% macro mysql__array_construct(inputs=[], data_type=dbt.type_int()) -%}
    json_array({{ inputs | join(', ') }})
{%- endmacro %}

{% macro snowflake__array_construct(inputs=[], data_type=dbt.type_int()) -%}
    array_construct({{ inputs | join(', ') }})
{%- endmacro %}

{% macro bigquery__array_construct(inputs=[], data_type=dbt.type_int()) -%}
    {{ 'array<%s>' % data_type if not inputs }}[{{ inputs | join(', ') }}]
{%- endmacro %}

{% macro array_append(array, new_element) %}
    {{ return(adapter.dispatch('array_append', 'dbt')(array, new_element)) }}
{% endmacro %}

{% macro default__array_append(array, new_element) -%}
    array_append({{ array }}, {{ new_element }})
{%- endmacro %}

{% macro sqlite__array_append(array, new_element) -%}
    json_insert({{ array }}, '$[#]', {{ new_element }})
{%- endmacro %}

{% macro mysql__array_append(array, new_element) -%}
    json_array_append({{ array }}, '$', {{ new_element }})
{%- endmacro %}

{% macro bigquery__array_append(array, new_element) -%}
    array_concat({{ array }}, [{{ new_element }}])
{%- endmacro %}

{% macro array_concat(array_1, array_2) %}
    {{ return(adapter.dispatch('array_concat', 'dbt')(array_1, array_2)) }}
{% endmacro %}

{% macro default__array_concat(array_1, array_2) -%}
    array_cat({{ array_1 }}, {{ array_2 }})
{%- endmacro %}

{% macro sqlite__array_concat(array_1, array_2) -%}
    (select json_group_array(value) from (
        select value from json_each({{ array_1 }}) union all select value from json_each({{ array_2 }})
    ))
{%- endmacro %}

{% macro mysql__array_concat(array_1, array_2) -%}
    json_merge_preserve({{ array_1 }}, {{ array_2 }})
{%- endmacro %}

{% macro bigquery__array_concat(array_1, array_2) -%}
    array_concat({{ array_1 }}, {{ array_2 }})
{%- endmacro %}
