// One generated project, and the cases that are timed on it.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { checkRows, expectedTotals } from "./check-rows.ts";
import { type Client, connect, FILES } from "./client.ts";
import { type Generated, generate, type Shape } from "./generate.ts";
import { measureNode, measureProgram, type Sample } from "./measure.ts";
import type { Case, Peer } from "./report.ts";
import { countRoundTrips } from "./round-trips.ts";
import { stepsOf } from "./statements.ts";

const inRepository = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));
const [WHORL, FLOOR] = [inRepository("bin/whorl.cjs"), inRepository("dist/bench/floor.cjs")];

function requireRuns({ output }: Sample, count: number): void {
  const ran = Number(/PASS=(\d+)/.exec(output)?.[1]);
  if (ran !== count) throw new Error(`${count} nodes should have run, and ${ran} did:\n${output.slice(-2000)}`);
}

export class Trial {
  readonly #scratch: string;
  readonly #dir: string;
  readonly #shape: Shape;
  readonly #generated: Generated;
  readonly #expected: ReadonlyMap<string, string>;

  constructor(scratch: string, shape: Shape) {
    this.#scratch = scratch;
    this.#dir = join(scratch, "project");
    this.#shape = shape;
    this.#generated = generate(this.#dir, shape);
    this.#expected = expectedTotals(this.#generated);
    if (shape.engine === "postgres") this.#connectAt(shape.port);
  }

  #connectAt(port: number): void {
    const { PGHOST: host, PGUSER: user, PGDATABASE: dbname } = process.env;
    const dev = { type: "postgres", host, port, user, dbname, schema: "bench", threads: 2, sslmode: "disable" };
    const outputs = { dev: { ...dev, password: "{{ env_var('PGPASSWORD') }}" } };
    writeFileSync(join(this.#dir, "profiles.yml"), JSON.stringify({ bench: { target: "dev", outputs } }));
  }

  #node(...args: string[]): Promise<Sample> {
    return measureNode(this.#scratch, args, this.#dir);
  }

  async #withClient(work: (client: Client) => Promise<unknown>): Promise<void> {
    const client = await connect(this.#shape.engine, this.#dir);
    await work(client).finally(() => client.close());
  }

  /** An empty warehouse, and no cache. */
  async #reset(): Promise<void> {
    const file = FILES[this.#shape.engine];
    for (const name of readdirSync(this.#dir))
      if (name === "target" || (file && name.startsWith(file))) rmSync(join(this.#dir, name), { recursive: true });
    if (file) return;
    await this.#withClient(async (client) => {
      // One statement for the whole schema would need more locks than a server allows.
      for (const [name] of await client.query("select tablename from pg_tables where schemaname = 'bench'"))
        await client.query(`drop table if exists ${name} cascade`);
      await client.query("create schema if not exists bench");
    });
  }

  async prepare(): Promise<void> {
    const entryPoints = [inRepository("bench/floor.ts")];
    buildSync({
      entryPoints,
      outfile: FLOOR,
      bundle: true,
      platform: "node",
      packages: "external",
      supported: { "dynamic-import": false },
    });
    await this.#reset();
    await this.#node(WHORL, "compile");
    writeFileSync(join(this.#scratch, "steps.json"), JSON.stringify(stepsOf(this.#dir, this.#generated)));
  }

  /** The edit changes the SQL of a table that nothing reads, and none of its rows. */
  async #afterEdit(): Promise<Sample> {
    const leaf = this.#generated.models.findLast(({ kind }) => kind === "table");
    const file = join(this.#dir, leaf?.path ?? "");
    const text = readFileSync(file, "utf8");
    writeFileSync(file, `${text}and a.id > 0\n`);
    return this.#node(WHORL, "build").finally(() => writeFileSync(file, text));
  }

  /** Every case once, so that a slow spell of the machine falls on all alike. */
  async round(): Promise<Record<Case, Sample>> {
    const { engine } = this.#shape;
    await this.#reset();
    const sqlFloor = await this.#node(FLOOR, "sql", engine, join(this.#scratch, "steps.json"));
    await this.#reset();
    const empty = await this.#node(WHORL, "build");
    // An incremental model is skipped only after a run that changed no row.
    await this.#node(WHORL, "build");
    const noopFloor = await this.#node(FLOOR, "noop", engine);
    const unchanged = await this.#node(WHORL, "build");
    const again = await this.#node(WHORL, "build");
    for (const sample of [unchanged, again]) requireRuns(sample, 0);
    const ls = await this.#node(WHORL, "ls");
    const edited = await this.#afterEdit();
    requireRuns(edited, 4);
    await this.#withClient((client) => checkRows(client, this.#expected));
    const parse = await this.#node(WHORL, "parse", "--no-cache");
    return { sqlFloor, empty, noopFloor, unchanged, again, edited, parse, ls };
  }

  /** Of an unchanged build on a server. */
  async roundTrips(): Promise<number> {
    return countRoundTrips(this.#shape.port, async (port) => {
      await this.#node(WHORL, "build");
      this.#connectAt(port);
      requireRuns(await this.#node(WHORL, "build"), 0);
    }).finally(() => this.#connectAt(this.#shape.port));
  }

  async peer(program: string): Promise<Peer> {
    process.env.DO_NOT_TRACK = "1";
    const dbt = (...args: string[]): Promise<Sample> => measureProgram(program, args, this.#dir);
    await this.#reset();
    const [parse, ls, empty, unchanged] = [await dbt("parse"), await dbt("ls"), await dbt("build"), await dbt("build")];
    await this.#withClient((client) => checkRows(client, this.#expected));
    return { label: "dbt", figures: { parse, ls, empty, unchanged, again: unchanged } };
  }
}
