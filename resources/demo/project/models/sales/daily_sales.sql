{{ config(
    materialized='incremental',
    incremental_strategy='microbatch',
    event_time='sales_date',
    batch_size='day',
    lookback=3
) }}

select
    date(orders.ordered_at) as sales_date,
    shops.shop,
    products.category,
    count(*) as orders,
    round(sum(orders.quantity * products.price), 2) as revenue
from {{ ref('stg_orders') }} as orders
join {{ ref('products') }} as products using (product_id)
join {{ ref('shops') }} as shops using (shop_id)
group by 1, 2, 3
