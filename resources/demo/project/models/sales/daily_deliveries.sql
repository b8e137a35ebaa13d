{{ config(
    materialized='incremental',
    incremental_strategy='microbatch',
    event_time='delivery_date',
    batch_size='day',
    lookback=1
) }}

select
    date(delivered_at) as delivery_date,
    json_extract(note, '$.supplier') as supplier,
    sum(json_extract(note, '$.kilos')) as kilos
from {{ source('raw', 'deliveries') }}
group by 1, 2
