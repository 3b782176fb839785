sources:
  - name: raw
    tables:
      - name: stations
        config:
          load: { file: data/stations.csv }
        columns:
          - name: id
            data_tests: [unique, not_null]

      - name: readings
        config:
          load: { script: loaders/readings.ts, strategy: merge, unique_key: [station_id, day], cursor: day }
        columns:
          - name: station_id
            data_tests:
              - relationships:
                  arguments: { to: "source('raw', 'stations')", field: id }
