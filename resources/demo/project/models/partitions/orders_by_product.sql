-- Dynamic: the partitions that the new rows fall in are replaced.
{{ config(
    materialized='incremental',
    incremental_strategy='insert_overwrite',
    partition_by={'field': 'sales_date', 'data_type': 'date'}
) }}

select
    date(ordered_at) as sales_date,
    product_id,
    sum(quantity) as quantity
from {{ ref('stg_orders') }}
{% if is_incremental() %}
where date(ordered_at) between '{{ first_day() }}' and '{{ final_day() }}'
{% endif %}
group by 1, 2
