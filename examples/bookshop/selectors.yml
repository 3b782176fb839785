selectors:
  - name: pr_check
    description: Changed nodes with all that reads them, and whatever failed in the saved run.
    definition:
      union:
        - state:modified+
        - result:error
