weather:
  target: dev
  outputs:
    dev: { type: sqlite, path: weather.db, schema: main }
    prod: { type: sqlite, path: weather.db, schema: prod }
