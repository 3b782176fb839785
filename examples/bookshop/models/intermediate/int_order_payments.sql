select
    order_id,
    {%- for method in ['card', 'cash', 'book_token'] %}
    {{ pence_paid_by(method) }} as {{ method }}_amount,
    {%- endfor %}
    sum(amount) as amount
from {{ ref('stg_payments') }}
group by order_id
