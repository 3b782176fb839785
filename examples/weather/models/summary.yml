models:
  - name: summary
    columns:
      - name: station
        data_tests: [unique, not_null]

assets:
  - name: summary_csv
    script: scripts/summary-csv.ts
    output: exports/summary.csv
    depends_on: [ref('summary')]

tasks:
  - name: frost_alert
    script: scripts/frost-alert.js
    depends_on: [ref('summary')]
