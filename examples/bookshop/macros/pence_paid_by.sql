{% macro pence_paid_by(method) -%}
    sum(case when method = '{{ method }}' then amount else 0 end)
{%- endmacro %}
