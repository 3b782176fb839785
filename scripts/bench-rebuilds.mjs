// What five rebuilds cost a PostgreSQL table in size and write-ahead log, and its readers in waiting:
// `npm run bench:rebuilds -- [--rows N] [--cli PATH]`. It starts a server of its own, which nothing else writes to.
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { parseArgs, promisify } from "node:util";
import { withServers } from "./servers/index.mjs";

const { Client } = createRequire(new URL("../packages/warehouse/package.json", import.meta.url))("pg");
const { values } = parseArgs({
  options: {
    rows: { type: "string", default: "300000" },
    cli: { type: "string", default: fileURLToPath(new URL("../bin/whorl.cjs", import.meta.url)) },
  },
});

const KEY = "alter table {{ this }} add primary key (id)";
const CASES = {
  "no index": {},
  "two indexes in its config": { config: { indexes: [{ columns: ["id"], unique: true }, { columns: ["name"] }] } },
  "a key and an index by post-hook": { config: { post_hook: [KEY, "create index on {{ this }} (name)"] } },
  "a pre-hook": { config: { pre_hook: "select 1" } },
  "an old snapshot open at each rebuild": { hasOldSnapshot: true },
  "a post-hook that deletes rows": { config: { post_hook: "delete from {{ this }} where id % 100 = 0" } },
  "another owner's view": { isTied: true },
};
const QUERY = `select id, md5((id + {{ var('n') }})::text) as name, id * {{ var('n') }} as amount from generate_series(1, ${values.rows}) as id`;

/** The longest that a query for one row takes while the work runs. */
async function longestWait(reader, table, work) {
  let [longest, isDone] = [0, false];
  const working = work().finally(() => (isDone = true));
  while (!isDone) {
    const started = performance.now();
    await reader.query(`select 1 from ${table} where ctid = '(0,1)'`);
    longest = Math.max(longest, performance.now() - started);
    await sleep(2);
  }
  await working;
  return longest;
}

async function measure(dir, schema, { config, hasOldSnapshot, isTied }) {
  const { host, password, postgres } = JSON.parse(readFileSync(process.env.WHORL_TEST_SERVERS, "utf8"));
  const access = { host, port: postgres.port, password, database: "warehouse" };
  const [admin, early] = ["admin", "analyst"].map((user) => new Client({ ...access, user }));
  await Promise.all([admin.connect(), early.connect()]);
  const one = async (sql) => Object.values((await admin.query(sql)).rows[0])[0];
  const output = { type: "postgres", ...access, user: "whorl", schema };
  const table = `${schema}.t`;
  mkdirSync(join(dir, "models"), { recursive: true });
  writeFileSync(join(dir, "dbt_project.yml"), "{name: bench, profile: bench}");
  writeFileSync(join(dir, "profiles.yml"), JSON.stringify({ bench: { target: "dev", outputs: { dev: output } } }));
  writeFileSync(
    join(dir, "models/t.sql"),
    `{{ config(${JSON.stringify({ materialized: "table", ...config })}) }}${QUERY}`,
  );

  const build = async (n) => {
    const before = await one("select pg_current_wal_insert_lsn()");
    await promisify(execFile)(process.execPath, [values.cli, "build", "--vars", `n: ${n}`], { cwd: dir });
    return Number(await one(`select pg_current_wal_insert_lsn() - '${before}'`));
  };
  const size = async () => Number(await one(`select pg_total_relation_size('${table}')`));
  const [firstLog, firstSize] = [await build(1), await size()];
  await admin.query(`grant usage on schema ${schema} to analyst`);
  if (isTied) await admin.query(`create view ${schema}.theirs as select id from ${table}`);
  const reader = new Client({ ...access, user: "admin" });
  await reader.connect();
  const [logs, waits] = [[], []];
  for (let n = 2; n <= 6; n++) {
    await admin.query("checkpoint");
    if (hasOldSnapshot) await early.query("begin isolation level repeatable read; select 1");
    waits.push(await longestWait(reader, table, async () => logs.push(await build(n))));
    if (hasOldSnapshot) await early.query("commit");
  }
  const result = [(await size()) / firstSize, Math.max(...logs) / firstLog].map((ratio) => ratio.toFixed(2));
  await Promise.all([admin, early, reader].map((client) => client.end()));
  waits.sort((a, b) => a - b);
  return [...result, `${waits[2].toFixed(0)} ms`, `${waits[4].toFixed(0)} ms`];
}

await withServers(["postgres"], async () => {
  const dir = mkdtempSync(join(tmpdir(), "whorl-bench-"));
  try {
    console.log("table | size / first | most WAL / first | a reader's longest wait, median | and worst");
    for (const [at, [name, settings]] of Object.entries(CASES).entries())
      console.log([name, ...(await measure(join(dir, String(at)), `bench_${at}`, settings))].join(" | "));
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
});
