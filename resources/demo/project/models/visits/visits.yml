version: 2

models:
  - name: hourly_visits
    description: People who came into each shop in each hour.
  - name: daily_visits
    description: The hours, added up by day.
  - name: monthly_visits
    description: The days, added up by month.
