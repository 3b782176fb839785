// What each kind of node costs in round trips on the staged path, its share of locks and state included.
import { describe, expect, onTestFinished, test } from "vitest";
import { recordTrino } from "../engines/trino-recorder.ts";
import { engines } from "../support/engines.ts";
import { type Files, project } from "../support/project.ts";
import { audits, table } from "../support/shop.ts";
import { roundTrips } from "../support/staged/round-trips.ts";

/** The files of the node `name`. Round 1 changes what round 0 built. */
type Kind = (name: string, round: number) => Files;

const FEED = "{{ source('raw', 'feed') }}";
const incremental = (config: string, sql: string) => `{{ config(materialized='incremental', ${config}) }}\n${sql}`;

function auditedTable(name: string, round: number, input = FEED): Files {
  return {
    [`models/${name}.sql`]: table(`select id, ${round} as n from ${input}`),
    [`models/${name}.yml`]: audits({ [name]: { id: ["unique", "not_null"] } }),
  };
}

/** Each reads the one before it. */
const chainedTable: Kind = (name, round) =>
  auditedTable(name, round, name === "n0" ? FEED : `{{ ref('n${Number(name.slice(1)) - 1}') }}`);

const view: Kind = (name, round) => ({ [`models/${name}.sql`]: `select id, ${round} as n from ${FEED}` });

const seed: Kind = (name, round) => ({ [`seeds/${name}.csv`]: `id,n\n1,${round + 5}\n` });

const merged: Kind = (name) => ({
  [`models/${name}.sql`]: incremental("incremental_strategy='merge', unique_key='id'", `select id from ${FEED}`),
});

const snapshot: Kind = (name) => ({
  [`snapshots/${name}.yml`]: {
    snapshots: [
      { name, relation: "source('raw', 'feed')", config: { strategy: "check", unique_key: "id", check_cols: ["id"] } },
    ],
  },
});

/** Each build of it has a batch for each new row of the feed. */
const cursor = incremental(
  "incremental_strategy='append', cursor='id', cursor_type='integer', cursor_start=0, batch_size=1",
  `select id from ${FEED}`,
);

function recordStaged() {
  const statements: unknown[] = [];
  const note = (statement: unknown) => statements.push(statement);
  roundTrips.subscribe(note);
  onTestFinished(() => void roundTrips.unsubscribe(note));
  return { profile: {}, take: () => statements.splice(0) };
}

/** How many round trips each build makes: the first, one after the feed and the files have changed, and one more. */
async function countsOf(engine: string, filesOf: (round: number) => Files, newRows: number): Promise<number[]> {
  const { profile, take } = engine === "trino" ? await recordTrino() : recordStaged();
  const sources = [{ name: "raw", schema: "{{ target.schema }}", tables: [{ name: "feed" }] }];
  const p = project({ engine, profile, files: { "models/raw.yml": { sources } } });
  await p.sql("create table @feed (id integer)");
  const counts: number[] = [];
  for (const round of [0, 1, 2]) {
    if (round < 2) {
      await p.sql(
        `insert into @feed values ${Array.from({ length: newRows }, (_, at) => `(${round * newRows + at})`)}`,
      );
      p.write(filesOf(round));
    }
    take();
    await p.ok("build --concurrency 1");
    counts.push(take().length);
  }
  return counts;
}

const N = 3;

/** The cost of one more of what `measure` is given a number of, which leaves out what a build costs by itself. */
async function marginal(measure: (size: number) => Promise<number[]>) {
  const [small, large] = [await measure(N), await measure(2 * N)];
  const [first, again, unchanged] = large.map((count, at) => (count - small[at]) / N);
  return { first, again, unchanged };
}

function costOf(engine: string, kind: Kind) {
  const filesOf = (size: number, round: number) =>
    Object.assign({}, ...Array.from({ length: size }, (_, at) => kind(`n${at}`, round)));
  return marginal((size) => countsOf(engine, (round) => filesOf(size, round), 1));
}

function expectAtMost(cost: Record<string, number>, bounds: Record<string, number>) {
  expect(cost.first).toBeGreaterThan(0);
  for (const [build, bound] of Object.entries(bounds)) expect(cost[build], build).toBeLessThanOrEqual(bound);
}

describe.each(engines.filter((engine) => engine === "staged" || engine === "trino"))("on %s", (engine) => {
  test.each([
    ["a source", auditedTable],
    ["another table", chainedTable],
  ])("an audited table that reads %s costs at most six statements", async (_input, kind) => {
    // A source without snapshots has its checksum taken before the reader runs, as well as after.
    const most = engine === "staged" && kind === auditedTable ? 7 : 6;
    expectAtMost(await costOf(engine, kind), { first: most, again: most, unchanged: 0 });
  });
});

describe.runIf(engines.includes("staged"))("round trips on staged", () => {
  test.each([
    ["a view", view, { first: 2, again: 2, unchanged: 0 }],
    ["a seed", seed, { first: 4, again: 6, unchanged: 0 }],
    // It runs until a run changes no rows, so the third build does not skip it yet. Up to eight keep the way back.
    ["an incremental model", merged, { first: 9, again: 19, unchanged: 21 }],
    ["a snapshot", snapshot, { first: 13, again: 24, unchanged: 0 }],
  ])("%s", async (_name, kind, bounds) => expectAtMost(await costOf("staged", kind), bounds));

  test("a cursor's batch", async () => {
    const cost = await marginal((size) => countsOf("staged", () => ({ "models/batched.sql": cursor }), size));
    expectAtMost(cost, { first: 18, again: 20, unchanged: 0 });
  });
});
