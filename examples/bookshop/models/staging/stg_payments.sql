select id as payment_id, order_id, method, pence as amount
from {{ ref('raw_payments') }}
