select sales_date, shop, category
from {{ ref('daily_sales') }}
where revenue <= 0
