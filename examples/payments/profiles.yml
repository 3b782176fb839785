payments:
  target: prod
  outputs:
    prod:
      type: sqlite
      path: payments.db
      schema: main
