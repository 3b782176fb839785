{% snapshot spending %}
{{ config(unique_key='customer', strategy='check', check_cols=['pounds']) }}

select customer, sum(pounds) as pounds from {{ ref('stg_payments') }} group by customer
{% endsnapshot %}
