name: corner_shop
version: "1.0.0"
profile: corner_shop

models:
  corner_shop:
    staging:
      +materialized: view
    sales:
      +begin: "@OPENED@"
    visits:
      +begin: "@OPENED@"
    partitions:
      # The vars through which the days chosen on the calendar reach these models.
      +meta:
        daybook_start_var: start_date
        daybook_last_var: end_date
