{{ config(
    materialized='incremental',
    incremental_strategy='microbatch',
    event_time='visit_hour',
    batch_size='hour',
    lookback=6
) }}

select
    strftime('%Y-%m-%d %H:00:00', counted_at) as visit_hour,
    shop_id,
    sum(people) as people
from {{ ref('stg_door_counts') }}
group by 1, 2
