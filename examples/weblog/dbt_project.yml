name: weblog
version: "1.0.0"
profile: weblog

vars:
  slow_ms: 500
