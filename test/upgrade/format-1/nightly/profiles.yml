nightly:
  target: dev
  outputs:
    dev: { type: sqlite, path: warehouse.sqlite, schema: main }
