name: payments
version: "1.0.0"
profile: payments
