{{ config(materialized='table') }}
select sum(amount) * {{ var('rate', 1) }} as amount from {{ ref('passing') }}
