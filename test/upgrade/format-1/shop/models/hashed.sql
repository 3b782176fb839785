{{ config(materialized='table') }}
select '{{ config.get('pepper') | upper }}' || '{{ var('spice', env_var('PEPPER')) }}' || name as id from {{ ref('shops') }}
