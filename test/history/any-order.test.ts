// Any order of builds, backfills, late rows within the lookback and failed batches ends in the rows of one full refresh.
import fc from "fast-check";
import { expect, test } from "vitest";
import { TIME_FOR_A_RUN, usualEngines } from "../support/engines.ts";
import { at, date, fed, incremental } from "./support.ts";

const LOOKBACK = 2;
const LAST_DAY = 28;
const RUNS = Number(process.env.WHORL_TEST_RUNS ?? 2);
const CURSOR = { cursor: "seen", lookback: `${LOOKBACK}d` };
const MODELS = {
  "models/plain.sql": incremental({ ...CURSOR, batch_size: "1d" }),
  "models/keyed.sql": incremental({ ...CURSOR, batch_size: "2d", incremental_strategy: "merge", unique_key: "id" }),
  "models/micro.sql": incremental({
    incremental_strategy: "microbatch",
    event_time: "seen",
    batch_size: "day",
    begin: date(1),
    lookback: LOOKBACK,
  }),
  // No lookback of its own: it must follow what its parent rewrites.
  "models/totals.sql": incremental(
    { cursor: "seen", batch_size: "3d" },
    "select count(*) as events, seen, sum(n) as total from {{ ref('plain') }} group by seen",
  ),
};
const AUDITED = ["plain", "keyed", "micro"];
const NAMES = [...AUDITED, "totals"];

const selection = fc.subarray(NAMES, { minLength: 1 });
const day = fc.integer({ min: 1, max: 9 });
const event = fc.oneof(
  {
    weight: 3,
    arbitrary: fc.record({
      kind: fc.constant("arrive"),
      ahead: fc.integer({ min: -LOOKBACK, max: 3 }),
      hour: fc.constantFrom(0, 23),
      bad: fc.boolean(),
    }),
  },
  { weight: 3, arbitrary: fc.record({ kind: fc.constant("build"), selection }) },
  {
    weight: 2,
    arbitrary: fc.record({
      kind: fc.constant("backfill"),
      selection,
      from: fc.option(day),
      days: fc.option(fc.nat(3)),
    }),
  },
  { weight: 1, arbitrary: fc.record({ kind: fc.constant("correct"), day }) },
  { weight: 1, arbitrary: fc.record({ kind: fc.constant("mend") }) },
);

test.each(usualEngines)(
  "any history on %s ends in the rows of a full refresh",
  { timeout: TIME_FOR_A_RUN * RUNS },
  async (engine) => {
    const columns = [
      { name: "id", data_tests: ["unique"] },
      { name: "n", data_tests: ["not_null"] },
    ];
    const files = { ...MODELS, "models/audits.yml": { models: AUDITED.map((name) => ({ name, columns })) } };
    const history = fc.asyncProperty(fc.array(event, { minLength: 12, maxLength: 16 }), async (events) => {
      const p = await fed(engine, "id integer, seen timestamp, n integer", files, {
        feed: { config: { event_time: "seen" } },
      });
      const mend = () => p.sql("update @feed set n = 1 where n is null");
      const bounds = (from: number | null, to: number | null) =>
        `${from ? ` --start-cursor-ts ${date(from)}` : ""}${to ? ` --end-cursor-ts ${date(to)}` : ""}`;
      let [today, id] = [3, 2];
      await p.add([1, at(1), 1], [2, at(today), 1]);
      for (const next of events) {
        if (next.kind === "arrive") {
          const arrival = Math.min(today + next.ahead, LAST_DAY);
          today = Math.max(today, arrival);
          await p.add([++id, at(arrival, next.hour), next.bad ? null : id]);
        } else if (next.kind === "mend") await mend();
        else if (next.kind === "correct") {
          // A change older than the lookback is taken in by its backfill.
          await mend();
          await p.sql(
            `update @feed set n = n + 100 where seen between ${p.literal(at(next.day, 0))} and ${p.literal(at(next.day, 23))}`,
          );
          await p.ok(`build -s ${AUDITED.join(" ")}${bounds(next.day, next.day)}`);
        } else {
          const window =
            next.kind === "backfill" ? bounds(next.from, next.days === null ? null : (next.from ?? 1) + next.days) : "";
          const { outcomes, code } = await p.run(`build -s ${next.selection.join(" ")}${window}`);
          expect(code).toBeLessThan(2);
          // `totals` alone may find that its parent was never built.
          for (const name of AUDITED) expect(outcomes[name]).not.toBe("error");
        }
      }
      await mend();
      await p.ok("build");
      const expected = await p.rows("feed");
      for (const name of AUDITED) expect(await p.rows(name), name).toEqual(expected);
      const totals = await p.rows("totals");
      await p.ok("build -s totals --full-refresh");
      expect(totals).toEqual(await p.rows("totals"));
    });
    await fc.assert(history, { seed: 5, numRuns: RUNS, endOnFailure: true });
  },
);
