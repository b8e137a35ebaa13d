{{ config(
    materialized='incremental',
    incremental_strategy='microbatch',
    event_time='visit_month',
    batch_size='month',
    lookback=1
) }}

select
    date(visits.visit_date, 'start of month') as visit_month,
    shops.shop,
    sum(visits.people) as people
from {{ ref('daily_visits') }} as visits
join {{ ref('shops') }} as shops using (shop_id)
group by 1, 2
