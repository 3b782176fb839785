name: shop
profile: shop
vars:
  floor: 0
models:
  shop:
    hashed:
      +pepper: "{{ env_var('PEPPER') }}"
