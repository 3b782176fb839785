{{ config(materialized='incremental', unique_key='order_id') }}

select order_id, customer_id, ordered_on, status
from {{ ref('stg_orders') }}
{% if is_incremental() %}
-- The last day is read again, since more orders may have come in on it.
where ordered_on >= (select max(ordered_on) from {{ this }})
{% endif %}
