version: 2

sources:
  - name: raw
    description: What the shops and their suppliers send.
    tables:
      - name: orders
        description: A row for each product sold at a till.
        config:
          event_time: ordered_at
      - name: door_counts
        description: People who came in, counted every half hour.
        config:
          event_time: counted_at
      - name: deliveries
        description: Delivery notes, as JSON.
        config:
          event_time: delivered_at
