{{ config(materialized='incremental') }}
select id, amount from {{ source('raw', 'sales') }}
{% if is_incremental() %} where id > (select max(id) from {{ this }}) {% endif %}
