{{ config(materialized='table') }}

select sum(pounds) as pounds from {{ ref('ledger') }}
