version: 2

models:
  - name: stg_orders
    description: Orders, less those that were cancelled at the till.
    config:
      event_time: ordered_at
    columns:
      - name: order_id
        data_tests: [unique, not_null]
      - name: product_id
        data_tests:
          - relationships:
              arguments:
                to: ref('products')
                field: product_id

  - name: stg_door_counts
    description: Door counts.
    config:
      event_time: counted_at
