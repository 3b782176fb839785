name: weather
profile: weather

vars:
  frost_below: 0
