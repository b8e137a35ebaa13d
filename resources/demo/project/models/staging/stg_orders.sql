select
    order_id,
    ordered_at,
    shop_id,
    product_id,
    quantity
from {{ source('raw', 'orders') }}
where status != 'cancelled'
