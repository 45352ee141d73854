models:
  - name: orders
    description: One row per order, with its payment. Each run replaces the window of its slot.
    config:
      tags: [hourly, finance]
    columns:
      - name: order_id
        data_tests: [unique, not_null]
      - name: product_id
        data_tests:
          - relationships:
              name: orders_have_a_product
              arguments:
                to: ref('products')
                field: product_id
      - name: revenue_cents
        description: Zero unless the payment succeeded.

  - name: slot_log
    description: One row per slot that has run, with its window and when it was last built.
    config:
      tags: [hourly]
    columns:
      - name: slot
        data_tests: [unique]

  - name: customers
    description: One row per customer, with what they have spent and how often they asked for help.
    config:
      tags: [daily]
    columns:
      - name: customer_id
        data_tests: [unique]

  - name: daily_revenue
    description: Orders and revenue per day, region and product category.
    config:
      tags: [daily, finance]

  - name: daily_tickets
    description: Tickets per day and topic.
    config:
      tags: [daily, support]

exposures:
  - name: trading_dashboard
    label: Trading dashboard
    description: Yesterday's revenue and the load on the help desk.
    type: dashboard
    maturity: high
    owner:
      name: Analytics team
    depends_on:
      - ref('daily_revenue')
      - ref('daily_tickets')
