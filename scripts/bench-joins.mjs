// Times every statement in which whorl matches rows, at some rows and at ten times as many. docs/performance.md has the figures.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { withServers } from "./servers/index.mjs";

const WHORL = fileURLToPath(new URL("../bin/whorl.cjs", import.meta.url));
const { values: flags } = parseArgs({
  options: {
    engine: { type: "string", default: "duckdb" },
    rows: { type: "string", default: "20000" },
    only: { type: "string", default: "" },
    timeout: { type: "string", default: "120" },
  },
});
const { engine } = flags;

const ALL = "select * from {{ ref('feed') }}";
/** The key changes its type between the two builds. */
const RETYPED =
  "select {{ 'id + 0' if var('from', 0) else 'cast(id as bigint)' }} as id, region, n from {{ ref('feed') }}";
const model = (settings, sql = ALL) => `{{ config(materialized='incremental', ${settings}) }}\n${sql}`;
const snapshot = (name, settings) =>
  `{% snapshot ${name} %}{{ config(${settings}) }}\n${name.endsWith("retyped") ? RETYPED : ALL}{% endsnapshot %}`;
const PAIR = "unique_key=['region', 'id']";
const RECENT = "incremental_predicates=['DBT_INTERNAL_DEST.id > 5']";
const MODELS = {
  replace: model(`incremental_strategy='delete+insert', ${PAIR}`),
  replace_expression: model(`incremental_strategy='delete+insert', unique_key="code || '-'"`),
  replace_predicates: model(`incremental_strategy='delete+insert', ${PAIR}, ${RECENT}`),
  merge: model(`incremental_strategy='merge', ${PAIR}`),
  merge_retyped: model(`incremental_strategy='merge', unique_key='id'`, RETYPED),
  merge_predicates: model(`incremental_strategy='merge', ${PAIR}, ${RECENT}`),
  microbatch: model(
    `incremental_strategy='microbatch', ${PAIR}, event_time='seen', begin='2025-01-01', batch_size='day'`,
  ),
  cursor_replace: model(`cursor='seen', batch_size='1d', lookback='2d', ${PAIR}`),
  cursor_merge: model(`cursor='seen', batch_size='1d', lookback='2d', incremental_strategy='merge', ${PAIR}`),
  macro_merge: model(`incremental_strategy='own_merge', unique_key='id'`),
  macro_replace: model(`incremental_strategy='own_replace', unique_key='id'`),
};
const SNAPSHOTS = {
  snapshot_check: `${PAIR}, strategy='check', check_cols=['n'], hard_deletes='new_record'`,
  snapshot_retyped: `unique_key='id', strategy='check', check_cols=['n'], hard_deletes='invalidate'`,
  snapshot_expression: `unique_key="code || '-'", strategy='check', check_cols=['n'], hard_deletes='invalidate'`,
};
const AUDITS = [
  { name: "id", data_tests: ["unique", { relationships: { arguments: { to: "ref('everyone')", field: "id" } } }] },
];

/** `count` rows with ids from `from`, in SQL that every engine takes. */
function rowsSql(count, from) {
  const digits = Array.from({ length: 10 }, (_, digit) => `select ${digit} as d`).join(" union all ");
  const places = Array.from({ length: String(count - 1).length }, (_, place) => place);
  const time = (day) => `${engine === "sqlite" ? "" : "timestamp "}'2025-01-0${day} 00:00:00.000000'`;
  return `{{ config(materialized='table', event_time='seen') }}
with digits as (${digits}),
numbers as (select ${places.map((at) => `d${at}.d * ${10 ** at}`).join(" + ")} + ${from} as id from ${places.map((at) => `digits d${at}`).join(" cross join ")})
select id, id % 7 as region, cast(id as varchar) as code, case when id % 2 = 0 then ${time(1)} else ${time(2)} end as seen, ${from} as n
from numbers where id < ${count} + ${from}`;
}

function outputFor(dir, schema) {
  if (engine === "sqlite" || engine === "duckdb") return { type: engine, path: join(dir, `bench.${engine}`), schema };
  const { host, password, [engine]: server } = JSON.parse(readFileSync(process.env.WHORL_TEST_SERVERS, "utf8"));
  const output = { type: engine, host, port: server.port, user: "whorl", database: "warehouse", schema };
  return engine === "postgres" ? { ...output, password, sslmode: "disable" } : output;
}

function filesFor(dir, rows, nullSafe) {
  const schema = `joins_${dir.slice(-6).toLowerCase()}`;
  const outputs = { dev: outputFor(dir, schema), prod: outputFor(dir, `${schema}_prod`) };
  const audited = (names) => names.map((name) => ({ name, columns: AUDITS }));
  const own = (name, macro) => `{% macro get_incremental_${name}_sql(args) %}{{ ${macro}(args) }}{% endmacro %}`;
  return {
    "dbt_project.yml": { name: "bench", profile: "bench", flags: { enable_truthy_nulls_equals_macro: nullSafe } },
    "profiles.yml": { bench: { target: "dev", outputs } },
    "models/feed.sql": rowsSql(rows, "{{ var('from', 0) }}"),
    "models/everyone.sql": rowsSql(rows * 2, 0),
    "models/audits.yml": { models: audited(Object.keys(MODELS)) },
    "snapshots/audits.yml": {
      snapshots: Object.keys(SNAPSHOTS).map((name) => ({ name, columns: [{ name: "id", data_tests: ["not_null"] }] })),
    },
    "macros/own.sql":
      own("own_merge", "get_incremental_merge_sql") + own("own_replace", "get_incremental_delete_insert_sql"),
    ...Object.fromEntries(Object.entries(MODELS).map(([name, sql]) => [`models/${name}.sql`, sql])),
    ...Object.fromEntries(
      Object.entries(SNAPSHOTS).map(([name, each]) => [`snapshots/${name}.sql`, snapshot(name, each)]),
    ),
  };
}

/** The whole command in seconds, or Infinity past the timeout. */
function timed(dir, ...args) {
  const start = performance.now();
  const options = { cwd: dir, encoding: "utf8", timeout: Number(flags.timeout) * 1000, killSignal: "SIGKILL" };
  const { status, error, stdout, stderr } = spawnSync(process.execPath, [WHORL, ...args], options);
  if (error) return Infinity;
  if (status !== 0) throw new Error(`${args.join(" ")}:\n${stdout}${stderr}`);
  return (performance.now() - start) / 1000;
}

/** Each case's second build, in which half of the keys are known. */
function measure(rows, nullSafe) {
  const dir = mkdtempSync(join(tmpdir(), "whorl-bench-"));
  const isWanted = (name) => new RegExp(flags.only).test(name);
  const names = [...Object.keys(MODELS), ...Object.keys(SNAPSHOTS)].filter(isWanted);
  const moved = ["--vars", `{from: ${rows / 2}}`];
  try {
    for (const [path, content] of Object.entries(filesFor(dir, rows, nullSafe))) {
      mkdirSync(dirname(join(dir, path)), { recursive: true });
      writeFileSync(join(dir, path), typeof content === "string" ? content : JSON.stringify(content));
    }
    timed(dir, "run", "-s", "feed", "everyone");
    for (const name of names) timed(dir, "build", "-s", name, "--no-audits");
    timed(dir, "run", "-s", "feed", ...moved);
    const times = new Map(names.map((name) => [name, timed(dir, "build", "-s", name, ...moved)]));
    if (!nullSafe && isWanted("diff")) {
      timed(dir, "run", "-s", "feed", "-t", "prod");
      times.set("diff", timed(dir, "diff", "-s", "feed", "--against", "prod", "--key", "id", ...moved));
      times.set("diff_text", timed(dir, "diff", "-s", "feed", "--against", "prod", "--key", "code", ...moved));
    }
    return times;
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

process.exitCode = await withServers([engine], async () => {
  const rows = Number(flags.rows);
  console.log(`${engine}: seconds at ${rows} rows, at ${rows * 10}, and their ratio`);
  for (const nullSafe of [false, true]) {
    const [small, large] = [measure(rows, nullSafe), measure(rows * 10, nullSafe)];
    for (const [name, seconds] of small) {
      const figures = [seconds, large.get(name), large.get(name) / seconds].map((each) => each.toFixed(2).padStart(9));
      console.log(`${name}${nullSafe ? ", null-safe" : ""}`.padEnd(32) + figures.join(""));
    }
  }
});
