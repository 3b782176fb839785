select *, '{{ env_var('SALT') }}' as salt from {{ ref('ledger') }}
