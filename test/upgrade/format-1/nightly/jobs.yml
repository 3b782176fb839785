jobs:
  - name: checking
    steps: [parse]
  - name: building
    steps: [run]
