// A drawn project, as data, and its files. Every relation has the columns `id` and `v`; values are small, so equal rows are common.
import type { Files } from "../../support/project.ts";
import type { Random } from "./random.ts";

export interface Model {
  kind: string;
  shape: string;
  inputs: [string, string];
  term: string;
  hook: string;
  audited: boolean;
  broken: boolean;
  remark: number;
}

export interface World {
  models: Model[];
  seed: string;
  macro: number;
  variable: number;
  env: number;
  setting: boolean;
}

/** Per engine, a statement that makes a session setting, and an expression whose value follows it. */
const SETTINGS: Record<string, [(on: boolean) => string, string]> = {
  sqlite: [(on) => `pragma case_sensitive_like = ${on}`, "('a' like 'A')"],
  duckdb: [(on) => `set integer_division = ${on}`, "cast(5 / 2 * 2 as integer)"],
  postgres: [
    (on) => `set time zone '${on ? "Asia/Tokyo" : "UTC"}'`,
    "cast(extract(hour from timestamptz '2025-01-01 01:00+00') as integer)",
  ],
};

const named = (schema: string, name: string) => `{{ api.Relation.create(target.database, ${schema}, '${name}') }}`;
const RAW = "env_var('RAW')";
const OUTSIDE = [
  "{{ ref('seed') }}",
  "{{ source('raw', 'feed') }}",
  "{{ source('raw', 'feed_view') }}",
  named(RAW, "extra"),
];

function drawInput(random: Random, index: number): string {
  if (index === 0 || random.chance(35)) return random.pick(OUTSIDE);
  return `{{ ref('m${random.below(index)}') }}`;
}

function drawTerm(random: Random, engine: string): string {
  return random.pick([
    ...["0", "1", "2", "{{ var('n') }}", "{{ env_var('N') }}", "{{ outer(inner) }}", "{{ top() }}"],
    ...(engine in SETTINGS ? [SETTINGS[engine][1]] : []),
    ...(engine === "duckdb" ? ["(select cast(n as integer) from read_csv('{{ env_var('FILE') }}'))"] : []),
    ...(engine === "duckdb" || engine === "postgres" ? [`${named(RAW, "bump")}(1)`] : []),
  ]);
}

function drawHook(random: Random, index: number): string {
  if (random.chance(70)) return "";
  return random.pick([
    `post_hook="update {{ this }} set v = v + ${random.below(3)}"`,
    `post_hook="update {{ this }} set v = v + {{ var('n') }}"`,
    `post_hook="update {{ this }} set v = (select count(*) from {{ source('raw', 'feed') }})"`,
    `pre_hook="update ${named(RAW, "extra")} set v = (v + 1) % 3"`,
    `post_hook="update {{ ref('${index > 0 ? `m${random.below(index)}` : "seed"}') }} set v = 4"`,
  ]);
}

export function drawModel(random: Random, index: number, engine: string): Model {
  const kind = random.pick([
    "table",
    "table",
    "table",
    "table",
    "view",
    "view",
    "ephemeral",
    "keyed",
    "paged",
    "growing",
  ]);
  return {
    kind,
    shape: random.pick(["map", "map", "star", "join", "count"]),
    inputs: [drawInput(random, index), drawInput(random, index)],
    term: drawTerm(random, engine),
    hook: kind === "table" ? drawHook(random, index) : "",
    audited: random.chance(25),
    broken: false,
    remark: 0,
  };
}

export function drawSeed(random: Random): string {
  const wide = random.chance(20);
  const row = (id: number) => `${random.chance(8) ? 1 : id},${random.below(3)}${wide ? ",x" : ""}\n`;
  return `id,v${wide ? ",w" : ""}\n${[1, 2, 3]
    .slice(0, 2 + random.below(2))
    .map(row)
    .join("")}`;
}

export function drawWorld(random: Random, engine: string): World {
  const models = Array.from({ length: 3 + random.below(3) }, (_, index) => drawModel(random, index, engine));
  return { models, seed: drawSeed(random), macro: 0, variable: 0, env: 0, setting: false };
}

const CONFIGS: Record<string, string> = {
  keyed: "materialized='incremental', incremental_strategy='delete+insert', unique_key='id'",
  paged: "materialized='incremental', incremental_strategy='append'",
  growing: "materialized='incremental', incremental_strategy='append'",
};

function sqlOf({ kind, shape, inputs: [first, second], term, hook, broken, remark }: Model): string {
  const query = {
    map: `select id, (v + ${term}) % 5 as v from ${first} a`,
    star: `select * from ${first} a`,
    join: `select a.id, coalesce(b.v, ${term}) as v from ${first} a left join (select id, max(v) as v from ${second} c group by id) b on a.id = b.id`,
    count: `select id % 2 as id, cast(count(*) + ${term} as integer) as v from ${first} a group by id % 2`,
  }[shape];
  // It catches up one id a run, so that a run on unchanged inputs may still change rows.
  const page = `{% if is_incremental() %} where id = (select coalesce(max(id), 0) + 1 from {{ this }}) {% else %} where id <= 1 {% endif %}`;
  const body = kind === "paged" ? `select * from (${query}) q ${page}` : query;
  const config = [CONFIGS[kind] ?? `materialized='${kind}'`, hook].filter(Boolean).join(", ");
  return `{{ config(${config}) }}\n-- remark ${remark}\n${broken ? "select * from nonesuch" : body}\n`;
}

export function filesOf(world: World, engine: string): Files {
  const tables = [{ name: "feed" }, { name: "feed_view" }];
  const unique = [{ name: "id", data_tests: ["unique"] }];
  const top = `{% set feed = source('raw', 'feed') %}{{ run_query('select coalesce(max(v), 0) from ' ~ feed).rows[0][0] if execute else 0 }}`;
  return {
    "dbt_project.yml": {
      ...{ name: "shop", profile: "shop", vars: { n: world.variable } },
      // A build that runs a hook is never idle, and so leaves no receipt.
      "on-run-start": world.setting && engine in SETTINGS ? [SETTINGS[engine][0](world.setting)] : [],
    },
    "seeds/seed.csv": world.seed,
    "macros/all.sql": `{% macro outer(f) %}{{ f() }}{% endmacro %}{% macro inner() %}${world.macro}{% endmacro %}{% macro top() %}${top}{% endmacro %}`,
    "models/all.yml": {
      sources: [{ name: "raw", schema: `{{ ${RAW} }}`, tables }],
      models: world.models.flatMap(({ audited }, index) => (audited ? [{ name: `m${index}`, columns: unique }] : [])),
    },
    ...Object.fromEntries(world.models.map((model, index) => [`models/m${index}.sql`, sqlOf(model)])),
  };
}

/** Whether an immediate second build has nothing to do, but for one more run of each incremental. */
export function settles({ models }: World): boolean {
  return models.every(
    ({ kind, hook, term }) =>
      kind !== "paged" &&
      kind !== "growing" &&
      !term.includes("read_csv") &&
      (hook === "" || hook.includes("update {{ this }}")),
  );
}
