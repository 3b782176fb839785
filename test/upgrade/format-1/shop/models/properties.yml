sources:
  - name: raw
    schema: "{{ target.schema }}"
    tables:
      - name: sales
      - name: ticks
        config:
          load: { script: ticks.js, strategy: append, cursor: k }
models:
  - name: total
    columns:
      - name: amount
        data_tests: [not_null]
