// What each kind of node costs in round trips on the staged path, its share of locks and state included.
import { describe, expect, onTestFinished, test } from "vitest";
import { engines } from "../support/engines.ts";
import { type Files, project } from "../support/project.ts";
import { audits, table } from "../support/shop.ts";
import { roundTrips } from "../support/staged/round-trips.ts";

/** The files of the node `name`. Round 1 changes what round 0 built. */
type Kind = (name: string, round: number) => Files;

const FEED = "{{ source('raw', 'feed') }}";
const incremental = (config: string, sql: string) => `{{ config(materialized='incremental', ${config}) }}\n${sql}`;

const auditedTable: Kind = (name, round) => ({
  [`models/${name}.sql`]: table(`select id, ${round} as n from ${FEED}`),
  [`models/${name}.yml`]: audits({ [name]: { id: ["unique", "not_null"] } }),
});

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

/** How many round trips each build makes: the first, one after the feed and the files have changed, and one more. */
async function countsOf(filesOf: (round: number) => Files, newRows: number): Promise<number[]> {
  let count = 0;
  const note = () => count++;
  roundTrips.subscribe(note);
  onTestFinished(() => void roundTrips.unsubscribe(note));
  const sources = [{ name: "raw", schema: "{{ target.schema }}", tables: [{ name: "feed" }] }];
  const p = project({ engine: "staged", files: { "models/raw.yml": { sources } } });
  await p.sql("create table @feed (id integer)");
  const counts: number[] = [];
  for (const round of [0, 1, 2]) {
    if (round < 2) {
      await p.sql(`insert into @feed from range(${round * newRows}, ${(round + 1) * newRows})`);
      p.write(filesOf(round));
    }
    count = 0;
    await p.ok("build --concurrency 1");
    counts.push(count);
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

function costOf(kind: Kind) {
  const filesOf = (size: number, round: number) =>
    Object.assign({}, ...Array.from({ length: size }, (_, at) => kind(`n${at}`, round)));
  return marginal((size) => countsOf((round) => filesOf(size, round), 1));
}

function expectAtMost(cost: Record<string, number>, bounds: Record<string, number>) {
  expect(cost.first).toBeGreaterThan(0);
  for (const [build, bound] of Object.entries(bounds)) expect(cost[build], build).toBeLessThanOrEqual(bound);
}

describe.runIf(engines.includes("staged"))("round trips on staged", () => {
  test.each([
    ["an audited table", auditedTable, { first: 10, again: 11, unchanged: 0 }],
    ["a view", view, { first: 7, again: 7, unchanged: 0 }],
    ["a seed", seed, { first: 8, again: 10, unchanged: 0 }],
    // It runs until a run changes no rows, so the third build does not skip it yet.
    ["an incremental model", merged, { first: 9, again: 13, unchanged: 16 }],
    ["a snapshot", snapshot, { first: 14, again: 20, unchanged: 0 }],
  ])("%s", async (_name, kind, bounds) => expectAtMost(await costOf(kind), bounds));

  test("a cursor's batch", async () => {
    const cost = await marginal((size) => countsOf(() => ({ "models/batched.sql": cursor }), size));
    expectAtMost(cost, { first: 13, again: 13, unchanged: 0 });
  });
});
