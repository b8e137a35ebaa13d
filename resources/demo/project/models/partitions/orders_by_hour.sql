-- Copy: whole partitions are swapped, where the warehouse can do that.
{{ config(
    materialized='incremental',
    incremental_strategy='insert_overwrite',
    partition_by={'field': 'sales_date', 'data_type': 'date', 'copy_partitions': true}
) }}

select
    date(ordered_at) as sales_date,
    cast(strftime('%H', ordered_at) as integer) as hour_of_day,
    count(*) as orders
from {{ ref('stg_orders') }}
{% if is_incremental() %}
where date(ordered_at) between '{{ first_day() }}' and '{{ final_day() }}'
{% endif %}
group by 1, 2
