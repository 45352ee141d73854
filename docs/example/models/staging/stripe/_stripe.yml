sources:
  - name: stripe
    description: The payment provider.
    schema: raw_stripe
    loader: Airbyte
    config:
      meta:
        connector: stripe
      loaded_at_field: _airbyte_extracted_at
      freshness:
        warn_after: {count: 1, period: hour}
        error_after: {count: 12, period: hour}
    tables:
      - name: charges
        description: The charge for each order.

models:
  - name: stg_stripe__payments
    description: One row per payment.
    columns:
      - name: payment_status
        data_tests:
          - accepted_values:
              name: payment_status_is_known
              arguments:
                values: [succeeded, failed, refunded]
