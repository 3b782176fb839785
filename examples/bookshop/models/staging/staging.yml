models:
  - name: stg_customers
    description: Everyone on the shop's mailing list.
    columns:
      - name: customer_id
        data_tests: [unique, not_null]

  - name: stg_orders
    description: Books reserved, posted or collected.
    columns:
      - name: order_id
        data_tests: [unique, not_null]
      - name: customer_id
        data_tests: [not_null]
      - name: status
        data_tests:
          - accepted_values:
              arguments:
                values: [reserved, posted, collected, returned]

  - name: stg_payments
    description: Money taken. An order can be paid in parts.
    columns:
      - name: payment_id
        data_tests: [unique, not_null]
      - name: order_id
        data_tests:
          - not_null
          - relationships:
              arguments: { to: ref('stg_orders'), field: order_id }
      - name: method
        data_tests:
          - accepted_values:
              arguments:
                values: [card, cash, book_token]
      - name: amount
        description: In pence.
        data_tests: [not_null, not_negative]
