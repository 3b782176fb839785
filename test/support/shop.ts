// A small project that many behaviour tests start from: seed → staging view → table → table.
import type { Files } from "./project.ts";

export const table = (sql: string, config = "") =>
  `{{ config(materialized='table'${config && `, ${config}`}) }}\n${sql}`;

/** A properties file that gives columns their audits: `{orders: {id: ["unique"]}}`. */
export function audits(models: Record<string, Record<string, unknown[]>>, kind = "models") {
  return {
    [kind]: Object.entries(models).map(([name, columns]) => ({
      name,
      columns: Object.entries(columns).map(([column, data_tests]) => ({ name: column, data_tests })),
    })),
  };
}

export const shop: Files = {
  "seeds/raw_orders.csv": "id,customer,amount\n1,10,5\n2,10,7\n3,20,9\n",
  "models/stg_orders.sql": "select id, customer, amount from {{ ref('raw_orders') }}",
  "models/orders.sql": table(
    "select id, customer, amount * {{ var('markup', 1) }} as amount from {{ ref('stg_orders') }}",
  ),
  "models/totals.sql": table("select customer, count(*) as orders from {{ ref('orders') }} group by customer"),
  "models/aside.sql": table("select 1 as one"),
};

/** What a build's output or plan gives as a node's reasons. */
export function planned(stdout: string): Record<string, string> {
  const { nodes } = JSON.parse(stdout);
  return Object.fromEntries(nodes.map((node) => [node.name, `${node.action}: ${node.reasons.join("; ")}`]));
}
