select counted_at, shop_id, people
from {{ source('raw', 'door_counts') }}
