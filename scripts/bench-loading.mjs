// Times `whorl load` of a large CSV file and of a script's rows, beside the engine's own bulk load of that file:
// `npm run bench:loading -- [--rows N] [--rounds N] [--engines LIST]`. docs/performance.md has the figures.
// SQLite's own load is the `.import` of its shell, so `sqlite3` must be on the PATH.
import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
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

function node(...args) {
  return [process.execPath, "--require", "./usage.cjs", ...args];
}

/** A command that has the engine load the file, and does nothing else. */
function ownLoad(engine) {
  if (engine === "sqlite") {
    return ["sqlite3", "-bail", "bench.db", `create table csv (${COLUMNS})`, ".import --csv --skip 1 events.csv csv"];
  }
  writeFileSync(join(dir, "own.cjs"), driverProgram(engine));
  return node("own.cjs");
}

function driverProgram(engine) {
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
  for (const name of ["bench.db", "bench.db-wal", "bench.db-shm", "target", "usage.json"]) {
    rmSync(join(dir, name), { recursive: true, force: true });
  }
  if (engine !== "postgres") return;
  const client = new pg.Client(server());
  await client.connect();
  await client.query(`drop schema if exists ${SCHEMA} cascade`);
  await client.end();
}

/** A whole process, from an empty warehouse. Its CPU time includes a script's, and not a server's. */
async function timed(engine, command) {
  const start = performance.now();
  const printed = execFileSync("sh", ["-c", '"$@" && times', "sh", ...command], { cwd: dir, encoding: "utf8" });
  const seconds = (performance.now() - start) / 1000;
  const times = [...printed.matchAll(/(\d+)m([\d.]+)s/g)].slice(-2);
  const cpu = times.reduce((sum, [, minutes, rest]) => sum + 60 * minutes + Number(rest), 0);
  const read = (path) => JSON.parse(readFileSync(join(dir, path), "utf8"));
  if (command.includes(WHORL) && read("target/run_results.json").results[0].adapter_response.rows_affected !== ROWS) {
    throw new Error(`${engine} did not load ${ROWS} rows`);
  }
  const megabytes = existsSync(join(dir, "usage.json")) ? read("usage.json").maxRSS / 1024 : undefined;
  await emptyWarehouse(engine);
  return { seconds, cpu, megabytes };
}

async function measure(engine) {
  const place = engine === "postgres" ? { ...server(), sslmode: "disable", schema: SCHEMA } : { path: "bench.db" };
  const profile = { target: "dev", outputs: { dev: { type: engine, schema: "main", ...place } } };
  writeFileSync(join(dir, "profiles.yml"), JSON.stringify({ bench: profile }));
  const load = (table) => node(WHORL, "load", "-s", `source:raw.${table}`);
  const commands = { engine: ownLoad(engine), csv: load("csv"), script: load("script") };
  const runs = { engine: [], csv: [], script: [] };
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, command] of Object.entries(commands)) runs[name].push(await timed(engine, command));
  }
  const median = (name, key) => runs[name].map((run) => run[key]).sort((a, b) => a - b)[ROUNDS >> 1];
  for (const name of Object.keys(runs)) {
    const [seconds, cpu, megabytes] = ["seconds", "cpu", "megabytes"].map((key) => median(name, key));
    const figures = [`${seconds.toFixed(1)} s`, `${cpu.toFixed(1)} s of CPU`];
    if (megabytes) figures.push(`${megabytes.toFixed(0)} MB`);
    if (name !== "engine") figures.push(`${(seconds / median("engine", "seconds")).toFixed(1)} × the engine's`);
    console.log(`${engine}, ${name}: ${figures.join(", ")}`);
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
