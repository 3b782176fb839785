// Times one new day of a 10-million-row DuckDB cursor model against its full refresh, with `undo` and without.
// docs/performance.md has the figures.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { DuckDBInstance } from "@duckdb/node-api";

const DAYS = 200;
const ROWS_A_DAY = 50_000;
const ROUNDS = 5;
/** Without it, whorl checksums the whole source on every build. */
const DECLARED = process.argv.includes("--data-version");
const WHORL = fileURLToPath(new URL("../bin/whorl.cjs", import.meta.url));

const FILES = {
  "dbt_project.yml": "name: bench\nprofile: bench\n",
  "profiles.yml": "bench: {target: dev, outputs: {dev: {type: duckdb, path: bench.duckdb}}}\n",
  "models/page_views.sql": `{{ config(materialized='incremental', cursor='seen_at', undo=var('undo', true)) }}
select events.id, events.seen_at, events.user_id, users.country, events.kind,
  split_part(events.url, '/', 4) as section,
  regexp_extract(events.url, 'ref=(\\w+)', 1) as referrer,
  md5(events.user_id || '-' || events.seen_at::date) as session_key
from {{ source('raw', 'events') }} as events
join {{ source('raw', 'users') }} as users on users.id = events.user_id
`,
  "models/properties.yml": `sources:
  - name: raw
    schema: main
    tables: [{name: events${DECLARED ? `, config: {data_version: "select count(*), max(id) from {{ this }}"}` : ""}}, {name: users}]
models:
  - name: page_views
    columns:
      - {name: id, data_tests: [unique, not_null]}
      - {name: session_key, data_tests: [not_null]}
      - {name: kind, data_tests: [{accepted_values: {arguments: {values: [view, click, buy]}}}]}
`,
  "cpu.cjs": `process.on("exit", () => require("fs").writeFileSync("cpu.json", JSON.stringify(process.cpuUsage())));`,
};

const dir = mkdtempSync(join(tmpdir(), "whorl-bench-"));

async function query(sql) {
  const instance = await DuckDBInstance.create(join(dir, "bench.duckdb"));
  const connection = await instance.connect();
  const rows = (await connection.runAndReadAll(sql)).getRows();
  connection.closeSync();
  instance.closeSync();
  return rows;
}

function eventsOf(firstDay, days) {
  return `select i as id, timestamp '2025-01-01' + to_microseconds(i * ${86_400_000_000 / ROWS_A_DAY}) as seen_at,
      (hash(i) % 100000)::integer as user_id, ['view', 'click', 'buy'][1 + i % 3] as kind,
      'https://shop.example/s' || i % 40 || '/item' || hash(i) % 5000 || '?ref=r' || i % 17 as url
    from range(${firstDay * ROWS_A_DAY}, ${(firstDay + days) * ROWS_A_DAY}) as series(i)`;
}

/** The whole command, from the start of its process to the end, in seconds. */
function timed(...flags) {
  const start = performance.now();
  const report = join(dir, "cpu.json");
  execFileSync(process.execPath, ["--require", "./cpu.cjs", WHORL, "build", ...flags], { cwd: dir });
  const wall = (performance.now() - start) / 1000;
  const { user, system } = JSON.parse(readFileSync(report, "utf8"));
  return { wall, cpu: (user + system) / 1e6 };
}

function median(runs, key) {
  return runs.map((run) => run[key]).sort((a, b) => a - b)[runs.length >> 1];
}

try {
  for (const [path, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
  }
  await query(`create table events as ${eventsOf(0, DAYS)}`);
  await query(
    "create table users as select i::integer as id, 'c' || i % 50 as country from range(100000) as series(i)",
  );
  timed();
  const modes = [true, false].map((undo) => ({ undo, fulls: [], days: [] }));
  let day = DAYS;
  for (let round = 0; round < ROUNDS; round++) {
    for (const { undo, fulls, days } of modes) {
      const vars = ["--vars", `{undo: ${undo}}`];
      fulls.push(timed("--full-refresh", ...vars));
      await query(`insert into events ${eventsOf(day++, 1)}`);
      days.push(timed(...vars));
      const [[rows]] = await query("select count(*) from page_views");
      if (Number(rows) !== day * ROWS_A_DAY) throw new Error(`page_views has ${rows} rows`);
    }
  }
  for (const key of ["wall", "cpu"]) {
    for (const { undo, fulls, days } of modes) {
      const [full, one] = [median(fulls, key), median(days, key)];
      const figures = `full refresh ${full.toFixed(2)} s, one new day ${one.toFixed(2)} s, ratio ${(one / full).toFixed(3)}`;
      console.log(`${key}, undo ${undo}: ${figures}`);
    }
  }
} finally {
  rmSync(dir, { recursive: true, force: true });
}
