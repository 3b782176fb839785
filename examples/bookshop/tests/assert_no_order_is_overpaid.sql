-- Nothing in the shop costs 500 pounds: a sum like that is a slip at the till.
select order_id, sum(amount) as amount
from {{ ref('stg_payments') }}
group by order_id
having sum(amount) >= 50000
