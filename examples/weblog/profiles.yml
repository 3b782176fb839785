weblog:
  target: dev
  outputs:
    dev:
      type: sqlite
      path: weblog.db
      schema: main
