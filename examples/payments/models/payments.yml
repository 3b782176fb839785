models:
  - name: ledger
    columns:
      - name: id
        data_tests: [unique, not_null]
      - name: pounds
        data_tests: [not_null]
