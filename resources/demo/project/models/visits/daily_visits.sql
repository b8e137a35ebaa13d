{{ config(
    materialized='incremental',
    incremental_strategy='microbatch',
    event_time='visit_date',
    batch_size='day',
    lookback=1
) }}

select
    date(visit_hour) as visit_date,
    shop_id,
    sum(people) as people,
    max(people) as people_in_busiest_hour
from {{ ref('hourly_visits') }}
group by 1, 2
