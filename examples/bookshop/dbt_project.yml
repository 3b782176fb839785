name: bookshop
version: "1.0.0"
profile: bookshop

vars:
  regular_from_orders: 3

models:
  bookshop:
    +materialized: view
    marts:
      +materialized: table
