{{ config(materialized='incremental') }}

select id, customer, pounds from {{ ref('stg_payments') }}
{% if is_incremental() %}
where id > (select max(id) from {{ this }})
{% endif %}
