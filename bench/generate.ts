// Writes the benchmark project: a layered dbt project whose SQL runs on every engine. The same shape gives the same files.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const ENGINES = ["duckdb", "sqlite", "postgres"] as const;
export type EngineName = (typeof ENGINES)[number];

export interface Shape {
  readonly models: number;
  readonly rows: number;
  readonly engine: EngineName;
  readonly seed: number;
  readonly port: number;
}

/** A model's `amount` is its first input's, plus its second input's or a constant, modulo `CEILING`. */
export interface Model {
  readonly name: string;
  readonly path: string;
  readonly kind: string;
  readonly first: string;
  readonly addend: string | number;
}

export interface Generated {
  /** Each seed's amounts, by id. */
  readonly seeds: ReadonlyMap<string, readonly number[]>;
  /** Parents first. */
  readonly models: readonly Model[];
}

type Write = (path: string, content: string) => void;

export const CEILING = 100_000;
const STATUSES = ["placed", "shipped", "returned"];
const MODELS_PER_DOMAIN = 50;
// Each layer reads the one before it.
const LAYERS = [
  { prefix: "stg", folder: "staging", count: 15, kinds: ["view"] },
  { prefix: "int", folder: "intermediate", count: 12, kinds: ["view", "table", "ephemeral", "table"] },
  { prefix: "fct", folder: "marts", count: 13, kinds: ["table", "table", "table", "table", "incremental"] },
  { prefix: "rpt", folder: "reports", count: 10, kinds: ["table", "view"] },
];

function connection(engine: EngineName, port: number): string[] {
  return {
    duckdb: ["type: duckdb", "path: bench.duckdb", "schema: main"],
    sqlite: [
      "type: sqlite",
      "database: database",
      "schema: main",
      "schemas_and_paths: {main: bench.db}",
      "schema_directory: .",
    ],
    postgres: [
      "type: postgres",
      "host: 127.0.0.1",
      `port: ${port}`,
      "user: postgres",
      "password: ''",
      "dbname: postgres",
      "schema: bench",
    ],
  }[engine];
}

function writeSettings(write: Write, { engine, port }: Shape): void {
  write(
    "dbt_project.yml",
    `name: bench
version: "1.0.0"
profile: bench
vars:
  minimum_amount: 0
models:
  bench:
    +materialized: view
`,
  );
  write(
    "profiles.yml",
    `bench:
  target: dev
  outputs:
    dev:
${[...connection(engine, port), `threads: ${engine === "sqlite" ? 1 : 2}`].map((line) => `      ${line}`).join("\n")}
`,
  );
  write(
    "macros/amounts.sql",
    `{% macro bounded(expression, ceiling=100000) -%}
  (coalesce({{ expression }}, 0) % {{ ceiling }})
{%- endmacro %}

{% macro amount_by_status(statuses) -%}
  {%- set columns = [] -%}
  {%- for status in statuses -%}
    {%- do columns.append("case when a.status = '" ~ status ~ "' then a.amount else 0 end as " ~ status ~ "_amount") -%}
  {%- endfor -%}
  {{ return(columns | join(",\\n  ")) }}
{%- endmacro %}
`,
  );
}

function modelSql({ kind, first, addend }: Model): string {
  const second = typeof addend === "string" ? addend : undefined;
  const options = kind === "incremental" ? ", unique_key='id', incremental_strategy='delete+insert'" : "";
  return `{{ config(materialized='${kind}'${options}) }}

select
  a.id,
  a.group_id,
  {{ bounded('a.amount + ${second ? "b.amount" : addend}') }} as amount,
  a.status,
  a.event_date,
  {{ amount_by_status(${JSON.stringify(STATUSES)}) }}
from {{ ref('${first}') }} as a
${second ? `left join {{ ref('${second}') }} as b on b.id = a.id\n` : ""}where a.amount >= {{ var('minimum_amount') }}
${kind === "incremental" ? "{% if is_incremental() %}\n  and a.event_date >= (select max(event_date) from {{ this }})\n{% endif %}\n" : ""}`;
}

function modelYaml({ name, kind }: Model, index: number): string {
  const tested = kind !== "ephemeral";
  const accepted = `\n        data_tests:\n          - accepted_values:\n              arguments: {values: [${STATUSES.join(", ")}]}`;
  return `  - name: ${name}
    description: One row per id.
    columns:
      - name: id
        description: The key.${tested ? "\n        data_tests: [unique, not_null]" : ""}
      - name: amount
        description: In cents.
      - name: status
        description: Where the order stands.${tested && index % 4 === 0 ? accepted : ""}
`;
}

export function generate(out: string, shape: Shape): Generated {
  let state = shape.seed;
  const below = (bound: number): number => {
    state = (state * 48271) % 2147483647;
    return Math.floor((state / 2147483647) * bound);
  };
  const pick = (items: readonly string[]): string => items[below(items.length)] ?? "";
  const write: Write = (path, content) => {
    mkdirSync(dirname(join(out, path)), { recursive: true });
    writeFileSync(join(out, path), content);
  };
  const seeds = new Map<string, number[]>();
  const writeSeed = (name: string): void => {
    const amounts: number[] = [];
    const rows = Array.from({ length: shape.rows }, (_, i) => {
      const [group, amount] = [below(20), below(10000)];
      amounts.push(amount);
      return `${i + 1},${group},${amount},${pick(STATUSES)},2026-01-${String(1 + (i % 28)).padStart(2, "0")}`;
    });
    write(`seeds/${name}.csv`, `id,group_id,amount,status,event_date\n${rows.join("\n")}\n`);
    seeds.set(name, amounts);
  };

  writeSettings(write, shape);
  const models: Model[] = [];
  let earlierMarts: string[] = [];
  for (let domain = 0; domain * MODELS_PER_DOMAIN < shape.models; domain++) {
    let inputs = [0, 1].map((i) => `raw_d${domain}_${i}`);
    for (const name of inputs) writeSeed(name);
    for (const { prefix, folder, count, kinds } of LAYERS) {
      const layer = Array.from({ length: count }, (_, i): Model => {
        const name = `${prefix}_d${domain}_${i}`;
        const readsAcrossDomains = prefix === "rpt" && earlierMarts.length > 0 && i % 3 === 0;
        return {
          name,
          path: `models/d${domain}/${folder}/${name}.sql`,
          kind: kinds[i % kinds.length] ?? "",
          first: inputs[i % inputs.length] ?? "",
          addend: prefix === "stg" ? below(100) : pick(readsAcrossDomains ? earlierMarts : inputs),
        };
      });
      for (const model of layer) write(model.path, modelSql(model));
      write(`models/d${domain}/${folder}/_models.yml`, `version: 2\nmodels:\n${layer.map(modelYaml).join("")}`);
      models.push(...layer);
      if (prefix === "rpt") earlierMarts = inputs;
      inputs = layer.map(({ name }) => name);
    }
  }
  return { seeds, models };
}
