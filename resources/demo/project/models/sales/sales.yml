version: 2

models:
  - name: daily_sales
    description: Orders and revenue for each day, shop and category.
    columns:
      - name: sales_date
        data_tests: [not_null]
      - name: category
        data_tests:
          - accepted_values:
              arguments:
                values: [Bread, Pastry, Cake, Drinks]

  - name: daily_deliveries
    description: What each supplier brought each day. Nobody delivers on Sundays.
