snapshots:
  - name: subscription_history
    description: Every subscription that a customer has had, and when.
    relation: ref('stg_shopify__customers')
    config:
      unique_key: customer_id
      strategy: check
      check_cols: [subscription]
      tags: [daily]
