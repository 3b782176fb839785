{{ config(materialized='table') }}

select
    stations.name as station,
    count(*) as days,
    min(readings.low) as coldest,
    max(readings.high) as warmest
from {{ source('raw', 'readings') }} as readings
join {{ source('raw', 'stations') }} as stations on stations.id = readings.station_id
group by stations.name
