sources:
  - name: zendesk
    description: The help desk. Its last sync is always three hours old, so its freshness warns.
    schema: raw_zendesk
    loader: Fivetran
    config:
      meta:
        connector: zendesk
      loaded_at_field: _fivetran_synced
      freshness:
        warn_after: {count: 2, period: hour}
        error_after: {count: 1, period: day}
    tables:
      - name: tickets
        description: Requests for help.

models:
  - name: stg_zendesk__tickets
    description: One row per ticket.
    columns:
      - name: customer_id
        description: Empty for the few people who write without an account, so its test warns.
        data_tests:
          - not_null:
              name: tickets_have_a_customer
              config:
                severity: warn
