models:
  - name: orders
    description: Every order, with what has been paid towards it.
    columns:
      - name: order_id
        data_tests: [unique, not_null]
      - name: customer_id
        data_tests:
          - not_null
          - relationships:
              arguments: { to: ref('customers'), field: customer_id }
      - name: amount
        data_tests: [not_null]

  - name: customers
    description: What each customer has bought and kept.
    columns:
      - name: customer_id
        data_tests: [unique, not_null]

unit_tests:
  - name: lifetime_value_sums_orders
    model: customers
    given:
      - input: ref('stg_customers')
        rows: [{ customer_id: 1 }]
      - input: ref('orders')
        format: csv
        rows: |
          order_id,customer_id,status,amount
          1,1,collected,1200
          2,1,posted,800
          3,1,returned,5000
    expect:
      rows: [{ customer_id: 1, order_count: 2, lifetime_value: 2000 }]

  - name: lifetime_value_of_customer_with_no_orders
    model: customers
    given:
      - input: ref('stg_customers')
        rows: [{ customer_id: 6 }]
      - input: ref('orders')
        rows: []
    expect:
      rows: [{ customer_id: 6, lifetime_value: 0, standing: occasional }]
