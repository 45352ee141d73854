name: shop
profile: shop

flags:
  send_anonymous_usage_stats: false

on-run-start:
  - "{{ load_raw_tables() }}"

models:
  shop:
    staging:
      +materialized: view
      +tags: [staging]
    marts:
      +materialized: table
