select
    placed.order_id,
    placed.customer_id,
    placed.ordered_on,
    placed.status,
    coalesce(paid.book_token_amount, 0) as book_token_amount,
    coalesce(paid.amount, 0) as amount
from {{ ref('stg_orders') }} as placed
left join {{ ref('int_order_payments') }} as paid on paid.order_id = placed.order_id
