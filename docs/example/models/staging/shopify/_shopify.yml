sources:
  - name: shopify
    description: The web shop.
    schema: raw_shopify
    loader: Fivetran
    config:
      meta:
        connector: shopify
      loaded_at_field: _fivetran_synced
      freshness:
        warn_after: {count: 1, period: hour}
        error_after: {count: 6, period: hour}
    tables:
      - name: customers
        description: Accounts, as they are now.
      - name: orders
        description: Orders, each for one product.

models:
  - name: stg_shopify__customers
    description: One row per customer.
    columns:
      - name: customer_id
        data_tests: [unique]
  - name: stg_shopify__orders
    description: One row per order.
    columns:
      - name: order_id
        data_tests: [unique]
