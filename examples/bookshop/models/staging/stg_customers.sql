select id as customer_id, name, town, updated_at
from {{ ref('raw_customers') }}
