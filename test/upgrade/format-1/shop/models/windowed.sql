{{ config(materialized='incremental', cursor='id', cursor_type='integer', batch_size=1, unique_key='id', replay_on_change='full') }}
select id, amount from {{ source('raw', 'sales') }}
where amount > {{ var('floor') }} and '{{ env_var('SALT') }}' <> ''
