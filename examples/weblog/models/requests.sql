{{ config(materialized='incremental', cursor='seen_at', batch_size='1d', lookback='1d') }}

select
    id,
    seen_at,
    path,
    case when millis > {{ var('slow_ms') }} then 1 else 0 end as is_slow
from {{ ref('raw_requests') }}
