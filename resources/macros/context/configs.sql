{% macro should_full_refresh() %}
    {% set chosen = config.get('full_refresh') %}
    {% do return(chosen if chosen is boolean else flags.FULL_REFRESH) %}
{% endmacro %}

{% macro should_store_failures() %}
    {% do return(config.get('store_failures') is true) %}
{% endmacro %}

{% macro set_sql_header(config) %}
    {%- do config.set('sql_header', caller()) -%}
{% endmacro %}

{% macro make_hook_config(sql, inside_transaction) %}
    {% do return(tojson({'sql': sql, 'transaction': inside_transaction})) %}
{% endmacro %}

{% macro in_transaction(sql) %}{% do return(make_hook_config(sql, true)) %}{% endmacro %}

{% macro before_begin(sql) %}{% do return(make_hook_config(sql, false)) %}{% endmacro %}

{% macro after_commit(sql) %}{% do return(make_hook_config(sql, false)) %}{% endmacro %}

{% macro get_where_subquery(relation) %}
    {% do return(adapter.dispatch('get_where_subquery', 'dbt')(relation)) %}
{% endmacro %}

{% macro default__get_where_subquery(relation) %}
    {% set rows = config.get('where') %}
    {% do return('(select * from ' ~ relation ~ ' where ' ~ rows ~ ') dbt_subquery' if rows else relation) %}
{% endmacro %}
