-- A returned order was refunded, so it counts for nothing.
select
    people.customer_id,
    people.name,
    count(kept.order_id) as order_count,
    coalesce(sum(kept.amount), 0) as lifetime_value,
    case when count(kept.order_id) >= {{ var('regular_from_orders') }} then 'regular' else 'occasional' end as standing
from {{ ref('stg_customers') }} as people
left join {{ ref('orders') }} as kept on kept.customer_id = people.customer_id and kept.status <> 'returned'
group by people.customer_id, people.name
