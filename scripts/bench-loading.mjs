// Times `whorl load` of a large CSV file and of a script's rows, beside the engine's own bulk load of that file:
// `npm run bench:loading -- [--rows N] [--rounds N] [--engines LIST]`. docs/performance.md has the figures.
import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import pg from "pg";
import { withServers } from "./servers/index.mjs";

const { values } = parseArgs({
  options: {
    rows: { type: "string", default: "5000000" },
    rounds: { type: "string", default: "3" },
    engines: { type: "string", default: "sqlite,duckdb,postgres" },
  },
});
const [ROWS, ROUNDS, ENGINES] = [Number(values.rows), Number(values.rounds), values.engines.split(",")];
const WHORL = fileURLToPath(new URL("../bin/whorl.cjs", import.meta.url));
const SCHEMA = `bench_loading_${process.pid}`;
const COLUMNS = "id bigint, seen_at timestamp, user_id bigint, kind text, amount double precision, url text";
const dir = mkdtempSync(join(tmpdir(), "whorl-bench-"));

function eventOf(id) {
  return {
    id,
    seen_at: new Date(1_735_689_600_000 + id * 3000).toISOString().slice(0, 19),
    user_id: (id * 7919) % 100_000,
    kind: ["view", "click", "buy"][id % 3],
    amount: ((id * 31) % 10_000) / 100,
    url: `/s${id % 40}/item${(id * 13) % 5000}`,
  };
}

function writeProject() {
  const table = (name, load) => ({ name, config: { load } });
  const tables = [table("csv", { file: "events.csv" }), table("script", { script: "events.mjs" })];
  const files = {
    "dbt_project.yml": "name: bench\nprofile: bench\n",
    "models/sources.yml": JSON.stringify({ sources: [{ name: "raw", schema: "{{ target.schema }}", tables }] }),
    "events.mjs": `${eventOf}\nexport default function* () { for (let id = 0; id < ${ROWS}; id++) yield eventOf(id); }`,
    "events.csv": `${Object.keys(eventOf(0))}\n`,
    "usage.cjs": `process.on("exit", () => require("fs").writeFileSync("usage.json", JSON.stringify(process.resourceUsage())));`,
  };
  mkdirSync(join(dir, "models"));
  for (const [path, text] of Object.entries(files)) writeFileSync(join(dir, path), text);
  for (let first = 0; first < ROWS; first += 50_000) {
    const lines = Array.from({ length: Math.min(50_000, ROWS - first) }, (_, at) => Object.values(eventOf(first + at)));
    appendFileSync(join(dir, "events.csv"), `${lines.join("\n")}\n`);
  }
}

function server() {
  const { host, password, postgres } = JSON.parse(readFileSync(process.env.WHORL_TEST_SERVERS, "utf8"));
  return { host, password, port: postgres.port, user: "whorl", database: "warehouse" };
}

/** A program that has the engine load the file, and does nothing else. */
function ownLoad(engine) {
  const required = (name, from) =>
    `require(${JSON.stringify(createRequire(new URL(from, import.meta.url)).resolve(name))})`;
  if (engine === "duckdb") {
    return `${required("@duckdb/node-api", ".")}.DuckDBInstance.create("bench.db").then(async (database) => {
      const connection = await database.connect();
      await connection.run("create table csv (${COLUMNS}); copy csv from 'events.csv' (header)");
      connection.closeSync();
      database.closeSync();
    })`;
  }
  return `const client = new (${required("pg", ".")}.Client)(${JSON.stringify(server())});
    client.connect().then(async () => {
      await client.query("create schema ${SCHEMA}; create table ${SCHEMA}.csv (${COLUMNS})");
      const copy = ${required("pg-copy-streams", "../packages/warehouse/")}.from("copy ${SCHEMA}.csv from stdin (format csv, header)");
      await require("stream/promises").pipeline(require("fs").createReadStream("events.csv"), client.query(copy));
      await client.end();
    })`;
}

async function emptyWarehouse(engine) {
  for (const name of ["bench.db", "bench.db-wal", "bench.db-shm", "target"]) {
    rmSync(join(dir, name), { recursive: true, force: true });
  }
  if (engine !== "postgres") return;
  const client = new pg.Client(server());
  await client.connect();
  await client.query(`drop schema if exists ${SCHEMA} cascade`);
  await client.end();
}

/** A whole process, from an empty warehouse. */
async function timed(engine, args) {
  const start = performance.now();
  execFileSync(process.execPath, ["--require", "./usage.cjs", ...args], { cwd: dir });
  const seconds = (performance.now() - start) / 1000;
  if (args[0] === WHORL) {
    const { results } = JSON.parse(readFileSync(join(dir, "target/run_results.json"), "utf8"));
    if (results[0].adapter_response.rows_affected !== ROWS) throw new Error(`${engine} did not load ${ROWS} rows`);
  }
  await emptyWarehouse(engine);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(readFileSync(join(dir, "usage.json"), "utf8"));
  return { seconds, cpu: (userCPUTime + systemCPUTime) / 1e6, megabytes: maxRSS / 1024 };
}

async function measure(engine) {
  const place = engine === "postgres" ? { ...server(), sslmode: "disable", schema: SCHEMA } : { path: "bench.db" };
  const profile = { target: "dev", outputs: { dev: { type: engine, schema: "main", ...place } } };
  writeFileSync(join(dir, "profiles.yml"), JSON.stringify({ bench: profile }));
  if (engine !== "sqlite") writeFileSync(join(dir, "own.cjs"), ownLoad(engine));
  const runs = { engine: [], csv: [], script: [] };
  for (let round = 0; round < ROUNDS; round++) {
    if (engine !== "sqlite") runs.engine.push(await timed(engine, ["own.cjs"]));
    runs.csv.push(await timed(engine, [WHORL, "load", "-s", "source:raw.csv"]));
  }
  runs.script.push(await timed(engine, [WHORL, "load", "-s", "source:raw.script"]));
  for (const [name, list] of Object.entries(runs).filter(([, list]) => list.length > 0)) {
    const median = (key) => list.map((run) => run[key]).sort((a, b) => a - b)[list.length >> 1];
    const figures = `${median("seconds").toFixed(1)} s, ${median("cpu").toFixed(1)} s of CPU, ${median("megabytes").toFixed(0)} MB`;
    console.log(`${engine}, ${name}: ${figures}`);
  }
}

try {
  writeProject();
  const needed = process.env.WHORL_TEST_SERVERS ? [] : ENGINES.filter((engine) => engine === "postgres");
  const all = async () => {
    for (const engine of ENGINES) await measure(engine);
  };
  await (needed.length > 0 ? withServers(needed, all) : all());
} finally {
  rmSync(dir, { recursive: true, force: true });
}
