// One generated project, and the cases that are timed on it.
import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import type { ByCase, Case } from "./cases.ts";
import { checkRows, expectedTotals } from "./check-rows.ts";
import { type Client, connect, FILES } from "./client.ts";
import { Edits } from "./edits.ts";
import { type Generated, generate, type Shape } from "./generate.ts";
import { type Figure, inRepository, measureNode, measureProgram, type Sample, WHORL } from "./measure.ts";
import { countRoundTrips } from "./round-trips.ts";
import { stepsOf } from "./statements.ts";
import { measureWatch } from "./watch.ts";

const FLOOR = inRepository("dist/bench/floor.cjs");
/** The nodes that an edit must run: models, and their audits. */
const RUNS = { leaf: 4, macro: 33 };
/** The id of a row with the latest date, which incremental models take again. */
const LATEST_ID = 28;

function requireRuns(output: string, count: number): void {
  const ran = Number(/PASS=(\d+)/.exec(output)?.[1]);
  if (ran !== count) throw new Error(`${count} nodes should have run, and ${ran} did:\n${output.slice(-2000)}`);
}

export class Trial {
  readonly #scratch: string;
  readonly #dir: string;
  readonly #shape: Shape;
  readonly #generated: Generated;
  readonly #edits: Edits;

  constructor(scratch: string, shape: Shape) {
    this.#scratch = scratch;
    this.#dir = join(scratch, "project");
    this.#shape = shape;
    this.#generated = generate(this.#dir, shape);
    this.#edits = new Edits(this.#dir, this.#generated);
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

  /** A build that must run so many nodes. */
  async #build(runs: number): Promise<Sample> {
    const sample = await this.#node(WHORL, "build");
    requireRuns(sample.output, runs);
    return sample;
  }

  async #withClient(work: (client: Client) => Promise<unknown>): Promise<void> {
    const client = await connect(this.#shape.engine, this.#dir);
    await work(client).finally(() => client.close());
  }

  #checkRows(generated: Generated = this.#generated): Promise<void> {
    return this.#withClient((client) => checkRows(client, expectedTotals(generated)));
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

  #afterLeafEdit(): Promise<Sample> {
    this.#edits.editLeaf();
    return this.#build(RUNS.leaf);
  }

  #underWatch(): Promise<Figure> {
    const check = (output: string): void => requireRuns(output, RUNS.leaf);
    return measureWatch(this.#scratch, this.#dir, () => this.#edits.editLeaf(), check);
  }

  async #afterMacroEdit(): Promise<Sample> {
    this.#edits.addMacro();
    await this.#build(RUNS.macro);
    this.#edits.editMacro();
    return this.#build(RUNS.macro);
  }

  #afterCheckout(): Promise<Sample> {
    rmSync(join(this.#dir, "target"), { recursive: true });
    return this.#build(0);
  }

  /** A copy of the first seed becomes a source. Another program then changes one of its rows. */
  async #afterSourceChange(): Promise<Sample> {
    const [seed = "", amounts = []] = [...this.#generated.seeds][0] ?? [];
    const id = Math.min(LATEST_ID, amounts.length);
    await this.#withClient((client) => client.query(`create table landed as select * from ${seed}`));
    this.#edits.addSource(seed, "landed");
    await this.#buildUntilSettled();
    await this.#withClient((client) => client.query(`update landed set amount = amount + 1 where id = ${id}`));
    const sample = await this.#node(WHORL, "build");
    const changed = amounts.map((amount, at) => (at + 1 === id ? amount + 1 : amount));
    await this.#checkRows({ ...this.#generated, seeds: new Map(this.#generated.seeds).set(seed, changed) });
    return sample;
  }

  /** Gives the first of two builds. An incremental model is skipped only after a run that changed no row. */
  async #buildUntilSettled(): Promise<Sample> {
    const first = await this.#node(WHORL, "build");
    await this.#node(WHORL, "build");
    return first;
  }

  /** Every case once, so that a slow spell of the machine falls on all alike. */
  async round(): Promise<Record<Case, Figure>> {
    const { engine } = this.#shape;
    await this.#reset();
    const sqlFloor = await this.#node(FLOOR, "sql", engine, join(this.#scratch, "steps.json"));
    await this.#reset();
    const empty = await this.#buildUntilSettled();
    const noopFloor = await this.#node(FLOOR, "noop", engine);
    const unchanged = await this.#build(0);
    const ls = await this.#node(WHORL, "ls");
    const edited = await this.#afterLeafEdit();
    const watch = await this.#underWatch();
    const macro = await this.#afterMacroEdit();
    await this.#checkRows();
    const checkout = await this.#afterCheckout();
    const source = await this.#afterSourceChange();
    this.#edits.undo();
    const parse = await this.#node(WHORL, "parse", "--no-cache");
    return { sqlFloor, empty, noopFloor, unchanged, edited, macro, checkout, source, watch, parse, ls };
  }

  /** Of an unchanged build on a server. */
  async roundTrips(): Promise<number> {
    return countRoundTrips(this.#shape.port, async (port) => {
      await this.#buildUntilSettled();
      this.#connectAt(port);
      await this.#build(0);
    }).finally(() => this.#connectAt(this.#shape.port));
  }

  /** dbt builds everything whatever has changed, so it is timed on fewer cases. */
  async peer(program: string): Promise<ByCase<Figure>> {
    const dbt = (...args: string[]): Promise<Sample> => measureProgram(program, args, this.#dir);
    await this.#reset();
    const [empty, unchanged] = [await dbt("build"), await dbt("build")];
    await this.#checkRows();
    return { empty, unchanged, ls: await dbt("ls"), parse: await dbt("parse", "--no-partial-parse") };
  }
}
