// `npm run bench`: times whorl, the two floors and dbt on the generated project. docs/performance.md has the figures.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { ENGINES, type Shape } from "./generate.ts";
import { CASES, type Case, chartOf, type Peer, type Samples, tableOf } from "./report.ts";
import { Trial } from "./trial.ts";

/** Starts the servers that these engines need, for the length of `work`. */
type WithServers = (engines: readonly string[], work: () => Promise<number>) => Promise<number>;

const USAGE = `npm run bench -- [--engine ${ENGINES.join("|")}] [--models N] [--rows N] [--rounds N] [--peer PATH] [--chart FILE.svg]`;

/** dbt-core 1.11.7 with DuckDB 1.5.1 on the default project: one run each, 2 threads on 2 cores. */
const RECORDED: Peer = {
  label: "dbt (recorded)",
  figures: {
    parse: { seconds: 22.9, megabytes: 229 },
    ls: { seconds: 6.5, megabytes: 230 },
    empty: { seconds: 128, megabytes: 471 },
    unchanged: { seconds: 151, megabytes: 657 },
    again: { seconds: 151, megabytes: 657 },
  },
};

/** Points the PG* variables at the server that has been started, and gives its port. */
function reachPostgres(): number {
  const { host, password, postgres } = JSON.parse(readFileSync(process.env.WHORL_TEST_SERVERS ?? "", "utf8"));
  Object.assign(process.env, {
    PGHOST: host,
    PGPORT: postgres.port,
    PGUSER: "whorl",
    PGPASSWORD: password,
    PGDATABASE: "warehouse",
  });
  return postgres.port;
}

async function measure(
  scratch: string,
  shape: Shape,
  rounds: number,
  extras: { peer?: string; chart?: string },
): Promise<void> {
  const trial = new Trial(scratch, shape);
  await trial.prepare();
  const samples = Object.fromEntries(Object.keys(CASES).map((name) => [name, []])) as unknown as Samples;
  for (let round = 1; round <= rounds; round++) {
    console.error(`Round ${round} of ${rounds}`);
    for (const [name, sample] of Object.entries(await trial.round())) samples[name as Case].push(sample);
  }
  const { engine, models, rows } = shape;
  const trips =
    engine === "postgres" ? `\nAn unchanged build made ${await trial.roundTrips()} round trips, log-in included.` : "";
  const recorded = engine === "duckdb" && models === 1000 && rows === 200 ? RECORDED : undefined;
  const peer = extras.peer ? await trial.peer(resolve(extras.peer)) : recorded;
  console.log(
    `${engine}, ${models} models of ${rows} rows; median of ${rounds}; ${cpus().length} × ${cpus()[0]?.model}; Node ${process.versions.node}`,
  );
  console.log(`\n${tableOf(samples, peer)}\n\nThe rows were right in every round.${trips}`);
  if (extras.chart) writeFileSync(extras.chart, chartOf(samples, peer));
}

export async function bench(withServers: WithServers): Promise<number> {
  const text = { type: "string" } as const;
  const { values } = parseArgs({
    options: { engine: text, models: text, rows: text, rounds: text, peer: text, chart: text },
  });
  const engine = ENGINES.find((name) => name === (values.engine ?? "duckdb"));
  const [models, rows, rounds] = [
    Number(values.models ?? 1000),
    Number(values.rows ?? 200),
    Number(values.rounds ?? 5),
  ];
  if (!engine || ![models, rows, rounds].every((count) => Number.isInteger(count) && count > 0)) {
    console.error(`usage: ${USAGE}`);
    return 2;
  }
  return withServers([engine], async () => {
    const scratch = mkdtempSync(join(tmpdir(), "whorl-bench-"));
    const shape = { engine, models, rows, seed: 1, port: engine === "postgres" ? reachPostgres() : 0 };
    await measure(scratch, shape, rounds, values).finally(() => rmSync(scratch, { recursive: true }));
    return 0;
  });
}
