snapshots:
  - name: customers_snapshot
    description: Where each customer has lived.
    relation: ref('stg_customers')
    config:
      unique_key: customer_id
      strategy: timestamp
      updated_at: updated_at
