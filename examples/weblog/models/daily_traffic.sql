{{ config(materialized='incremental', cursor='day', cursor_inputs={'requests': 'seen_at'}) }}

select date(seen_at) as day, count(*) as requests, sum(is_slow) as slow
from {{ ref('requests') }}
group by 1
