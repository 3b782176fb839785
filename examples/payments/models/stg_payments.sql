select id, customer, pence / 100.0 as pounds from {{ ref('raw_payments') }}
