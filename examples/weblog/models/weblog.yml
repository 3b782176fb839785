models:
  - name: requests
    columns:
      - name: id
        data_tests: [unique]
      - name: path
        data_tests: [not_null]
  - name: daily_traffic
    columns:
      - name: day
        data_tests: [unique]
