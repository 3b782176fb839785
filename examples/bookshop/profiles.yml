bookshop:
  target: dev
  outputs:
    dev:
      type: sqlite
      path: bookshop.db
      schema: main
    prod:
      type: sqlite
      path: bookshop.db
      schema: prod
