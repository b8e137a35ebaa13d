-- Static: the listed partitions are replaced.
{{ config(
    materialized='incremental',
    incremental_strategy='insert_overwrite',
    partition_by={'field': 'sales_date', 'data_type': 'date'},
    partitions=quoted_days()
) }}

select
    date(ordered_at) as sales_date,
    shop_id,
    count(*) as orders
from {{ ref('stg_orders') }}
{% if is_incremental() %}
where date(ordered_at) between '{{ first_day() }}' and '{{ final_day() }}'
{% endif %}
group by 1, 2
