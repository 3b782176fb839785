// The files that `whorl init` writes: a project that builds at once, with one of each thing to copy from.

const RAW_ORDERS = `id,customer,ordered_on,amount_cents
1,Ada,2025-01-06,1250
2,Grace,2025-01-07,899
3,Ada,2025-01-09,2400
`;

const STG_ORDERS = `select
    id as order_id,
    customer,
    ordered_on,
    amount_cents
from {{ ref('raw_orders') }}
`;

const CUSTOMERS = `{{ config(materialized='table') }}

select
    customer,
    count(*) as order_count,
    sum(amount_cents) as spent_cents
from {{ ref('stg_orders') }}
group by customer
`;

const PROPERTIES = `models:
  - name: stg_orders
    description: One row for each order.
    columns:
      - name: order_id
        data_tests: [unique, not_null]

  - name: customers
    description: What each customer has spent.
    columns:
      - name: customer
        data_tests: [unique, not_null]

unit_tests:
  - name: spending_adds_up
    model: customers
    given:
      - input: ref('stg_orders')
        rows:
          - {customer: Ada, amount_cents: 100}
          - {customer: Ada, amount_cents: 250}
    expect:
      rows:
        - {customer: Ada, order_count: 2, spent_cents: 350}
`;

export interface Starter {
  readonly name: string;
  readonly profile: string;
  /** Absent where the user has a profile already. */
  readonly engine?: string;
  /** The name of the profile's default output. */
  readonly target?: string;
}

/** DuckDB names the catalog after the file, so the file is not named after the project: a schema may be. */
function profiles(profile: string, engine: string, target: string): string {
  const output = (schema: string): string =>
    `      type: ${engine}\n      path: warehouse.${engine}\n      schema: ${schema}\n`;
  const [name, first] = [JSON.stringify(profile), target === "prod" ? "dev" : target];
  const outputs = `    ${JSON.stringify(first)}:\n${output("main")}    "prod":\n${output("prod")}`;
  return `${name}:\n  target: ${JSON.stringify(target)}\n  outputs:\n${outputs}`;
}

/** By path. Names are quoted, as YAML would read one such as `no` as false. */
export function starterFiles({ name, profile, engine, target = "dev" }: Starter): Record<string, string> {
  return {
    "dbt_project.yml": `name: "${name}"\nversion: "1.0.0"\nprofile: ${JSON.stringify(profile)}\n\nclean-targets: [target, dbt_packages]\n`,
    ...(engine ? { "profiles.yml": profiles(profile, engine, target) } : {}),
    "seeds/raw_orders.csv": RAW_ORDERS,
    "models/stg_orders.sql": STG_ORDERS,
    "models/customers.sql": CUSTOMERS,
    "models/models.yml": PROPERTIES,
    ".gitignore": "target/\nlogs/\ndbt_packages/\nwarehouse.*\n.env\n",
  };
}
