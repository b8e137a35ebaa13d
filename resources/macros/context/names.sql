The default__ forms of the first three are native, as every node of a project needs them.

{% macro generate_database_name(custom_database_name=none, node=none) %}
    {% do return(adapter.dispatch('generate_database_name', 'dbt')(custom_database_name, node)) %}
{% endmacro %}

{% macro generate_schema_name(custom_schema_name=none, node=none) %}
    {% do return(adapter.dispatch('generate_schema_name', 'dbt')(custom_schema_name, node)) %}
{% endmacro %}

{% macro generate_alias_name(custom_alias_name=none, node=none) %}
    {% do return(adapter.dispatch('generate_alias_name', 'dbt')(custom_alias_name, node)) %}
{% endmacro %}

{% macro generate_schema_name_for_env(custom_schema_name, node) %}
    {% set is_custom = target.name == 'prod' and custom_schema_name is not none %}
    {% do return(custom_schema_name | trim if is_custom else target.schema) %}
{% endmacro %}

{% macro make_intermediate_relation(base_relation, suffix='__dbt_tmp') %}
    {% do return(base_relation.replace_path(identifier=base_relation.identifier ~ suffix)) %}
{% endmacro %}

{% macro make_backup_relation(base_relation, backup_relation_type, suffix='__dbt_backup') %}
    {% do return(make_intermediate_relation(base_relation, suffix).incorporate(type=backup_relation_type)) %}
{% endmacro %}

{% macro make_temp_relation(base_relation, suffix='__dbt_tmp') %}
    {% do return(adapter.dispatch('make_temp_relation', 'dbt')(base_relation, suffix)) %}
{% endmacro %}

{% macro default__make_temp_relation(base_relation, suffix) %}
    {% do return(make_intermediate_relation(base_relation, suffix)) %}
{% endmacro %}

A temporary table has no schema of the user's, and a name of at most 63 bytes.

{% macro postgres__make_temp_relation(base_relation, suffix) %}
    {% set name = base_relation.identifier[:63 - suffix | length] ~ suffix %}
    {% do return(base_relation.replace_path(database=none, schema=none, identifier=name)) %}
{% endmacro %}
