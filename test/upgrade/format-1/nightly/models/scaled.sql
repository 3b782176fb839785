{{ config(materialized='table') }}
select n * {{ var('rate', 1) }} as n from arrivals
