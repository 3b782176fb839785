// `npm run bench`: times whorl, the two floors and dbt on the generated project, or whorl and dbt on a given one.
// docs/performance.md has the figures.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { type ByCase, targetsOf } from "./cases.ts";
import { ENGINES, type Shape } from "./generate.ts";
import { type Figure, measureNode, measureProgram, WHORL } from "./measure.ts";
import { type RealProject, timeProject } from "./real-project.ts";
import { chartOf, figuresOf, type Report, tableOf } from "./report.ts";
import { Trial } from "./trial.ts";

/** Starts the servers that these engines need, for the length of `work`. */
type WithServers = (engines: readonly string[], work: () => Promise<number>) => Promise<number>;

const USAGE = `usage: npm run bench -- [--engine ${ENGINES.join("|")}] [--models N] [--rows N] [--rounds N] [--peer DBT] [--chart FILE.svg]
       npm run bench -- --project DIR [--edit MODEL.sql] [--rounds N] [--peer DBT] [--chart FILE.svg]`;

interface Settings {
  readonly rounds: number;
  /** The path of a `dbt` program. */
  readonly peer?: string;
  readonly chart?: string;
}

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

async function inRounds<T>(rounds: number, round: () => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  while (results.length < rounds) {
    console.error(`Round ${results.length + 1} of ${rounds}`);
    results.push(await round());
  }
  return results;
}

function print(subject: string, report: Report, { rounds, chart }: Settings): void {
  const machine = `${cpus().length} × ${cpus()[0]?.model}; Node ${process.versions.node}`;
  console.log(`${subject}; median of ${rounds}; ${machine}\n\n${tableOf(report)}\n`);
  if (chart) writeFileSync(chart, chartOf(report));
}

async function benchGenerated(scratch: string, shape: Shape, settings: Settings): Promise<void> {
  const { engine, models, rows } = shape;
  const trial = new Trial(scratch, shape);
  await trial.prepare();
  const own = figuresOf(await inRounds(settings.rounds, () => trial.round()));
  const trips = engine === "postgres" ? await trial.roundTrips() : undefined;
  const peer = settings.peer === undefined ? undefined : await trial.peer(settings.peer);
  print(`${engine}, ${models} models of ${rows} rows`, { own, peer, targets: targetsOf(shape) }, settings);
  console.log("The rows were right in every round.");
  if (trips !== undefined) console.log(`An unchanged build made ${trips} round trips, log-in included.`);
  if (peer) console.log("dbt was timed once.");
}

async function benchProject(scratch: string, project: RealProject, settings: Settings): Promise<void> {
  const { peer } = settings;
  const rounds = await inRounds(
    settings.rounds,
    async (): Promise<Record<"own" | "peer", ByCase<Figure>>> => ({
      own: await timeProject(scratch, project, (cwd) => measureNode(scratch, [WHORL, "build"], cwd)),
      peer: peer ? await timeProject(scratch, project, (cwd) => measureProgram(peer, ["build"], cwd)) : {},
    }),
  );
  const report = { own: figuresOf(rounds.map(({ own }) => own)), peer: figuresOf(rounds.map((each) => each.peer)) };
  print(basename(project.dir), report, settings);
  console.log("Every build succeeded.");
}

async function inScratch(work: (scratch: string) => Promise<void>): Promise<number> {
  const scratch = mkdtempSync(join(tmpdir(), "whorl-bench-"));
  await work(scratch).finally(() => rmSync(scratch, { recursive: true }));
  return 0;
}

export async function bench(withServers: WithServers): Promise<number> {
  const text = { type: "string" } as const;
  const { values } = parseArgs({
    options: {
      engine: text,
      models: text,
      rows: text,
      rounds: text,
      peer: text,
      chart: text,
      project: text,
      edit: text,
    },
  });
  const { project, edit, chart } = values;
  const engine = ENGINES.find((name) => name === (values.engine ?? "duckdb"));
  const [models, rows, rounds] = [
    Number(values.models ?? 1000),
    Number(values.rows ?? 200),
    Number(values.rounds ?? 5),
  ];
  const misplaced = project === undefined ? edit : (values.engine ?? values.models ?? values.rows);
  if (!engine || misplaced || ![models, rows, rounds].every((count) => Number.isInteger(count) && count > 0)) {
    console.error(USAGE);
    return 2;
  }
  // Or dbt would send usage statistics.
  process.env.DO_NOT_TRACK = "1";
  const settings = { rounds, chart, peer: values.peer && resolve(values.peer) };
  if (project !== undefined)
    return inScratch((scratch) => benchProject(scratch, { dir: resolve(project), edit }, settings));
  return withServers([engine], () => {
    const shape = { engine, models, rows, seed: 1, port: engine === "postgres" ? reachPostgres() : 0 };
    return inScratch((scratch) => benchGenerated(scratch, shape, settings));
  });
}
