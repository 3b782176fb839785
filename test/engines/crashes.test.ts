// Kills builds at random moments. A few times in the suite; `npm run test:crashes` does it in earnest.
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { engines, TRINO_SHARE } from "../support/engines.ts";
import { project } from "../support/project.ts";
import { audits, table } from "../support/shop.ts";
import { launch, leftovers, until } from "./clients.ts";

const IN_EARNEST = import.meta.env.MODE === "crashes";
const SEED = Number(process.env.WHORL_TEST_SEED ?? 8);
/** Each round brings two batches of this many rows. */
const BATCH = 5;

const events = "{{ source('raw', 'events') }}";
const incremental = (config: string, sql: string) => `{{ config(materialized='incremental', ${config}) }}\n${sql}`;
const files = {
  "models/raw.yml": { sources: [{ name: "raw", schema: "{{ target.schema }}", tables: [{ name: "events" }] }] },
  "models/latest.sql": table(
    `select kind, max(id) as id {{ ", 0 as extra" if var("round") is odd }} from ${events} group by kind`,
    "post_hook='select count(*) from {{ this }}'",
  ),
  "models/shown.sql": "select kind, id from {{ ref('latest') }}",
  "models/copied.sql": table(`select id, kind from ${events}`),
  "models/appended.sql": incremental(
    "incremental_strategy='append'",
    `select id, kind from ${events} {% if is_incremental() %} where id > (select max(id) from {{ this }}) {% endif %}`,
  ),
  "models/keyed.sql": incremental(
    "incremental_strategy='delete+insert', unique_key='kind'",
    "select * from {{ ref('shown') }}",
  ),
  "models/batched.sql": incremental(
    `incremental_strategy='append', cursor='id', cursor_type='integer', cursor_start=0, batch_size=${BATCH}`,
    `select id, kind from ${events}`,
  ),
  "snapshots/history.yml": {
    snapshots: [
      {
        name: "history",
        relation: "ref('shown')",
        config: { strategy: "check", unique_key: "kind", check_cols: ["id"] },
      },
    ],
  },
  "models/audits.yml": audits({ shown: { kind: ["unique"] }, appended: { id: ["unique"] } }),
};

const range = (count: number) => Array.from({ length: count }, (_, at) => at);
const idsAfter = (round: number) => range((round + 1) * 2 * BATCH);
const latestAfter = (round: number) =>
  idsAfter(round)
    .slice(-2)
    .map((id) => [id % 2, id]);

/** What each relation holds once a round is built. */
function expected(round: number) {
  const [all, latest] = [idsAfter(round).map((id) => [id, id % 2]), latestAfter(round)];
  const history = [0, 1].flatMap((kind) =>
    range(round + 1).map((each) => [...latestAfter(each)[kind], each === round ? 1 : 0]),
  );
  return {
    ...{ stamp: [[round]], latest: latest.map((row) => (round % 2 ? [...row, 0] : row)), shown: latest, keyed: latest },
    ...{ copied: all, appended: all, batched: all, history },
  };
}

async function observed(p) {
  const history = await p.sql(
    "select kind, id, case when dbt_valid_to is null then 1 else 0 end from @history order by 1, 2",
  );
  return { ...(await p.contents(Object.keys(expected(0)).filter((name) => name !== "history"))), history };
}

/** Brings the round's new rows, and gives the arguments of its build. */
async function arrive(p, round: number) {
  const rows = idsAfter(round)
    .slice(-2 * BATCH)
    .map((id) => `(${id}, ${id % 2})`);
  await p.sql(`insert into @events values ${rows}`);
  p.write({ "seeds/stamp.csv": `n\n${round}\n` });
  return `build --vars {"round":${round}} --log-format json --log-level debug`;
}

async function started(p, args: string) {
  const build = launch(p, args);
  await until(() => build.output().includes("NodeStart") || build.child.exitCode !== null);
  return build;
}

describe.each(engines)("%s", TRINO_SHARE, (engine) => {
  const kills = Number(process.env.WHORL_TEST_KILLS ?? (engine === "trino" ? [1, 20] : [3, 200])[Number(IN_EARNEST)]);

  test(`${kills} builds are killed: each table is old or new, and the next build mends all`, {
    timeout: 600_000 * kills,
  }, async () => {
    const p = project({ engine, files, profile: { threads: 2 } });
    await p.sql("create table @events (id integer, kind integer)");
    const first = await started(p, await arrive(p, 0));
    const start = Date.now();
    expect((await first.ended).code, first.output()).toBe(0);
    let span = Date.now() - start;

    const moments = fc.sample(fc.noBias(fc.integer({ min: 0, max: 999 })), { seed: SEED, numRuns: kills * 20 });
    let [killed, halfDone] = [0, 0];
    for (let round = 1; killed < kills; round++) {
      const args = await arrive(p, round);
      const { child, ended } = await started(p, args);
      await sleep((span * moments[round]) / 1000);
      child.kill("SIGKILL");
      const wasKilled = (await ended).signal === "SIGKILL";
      killed += Number(wasKilled);
      // The span follows the length of a build, which grows with the tables.
      span *= wasKilled ? 1.02 : 0.85;

      const [before, after, found] = [expected(round - 1), expected(round), await observed(p)];
      const names = Object.keys(after);
      for (const name of names) {
        // Batches commit one by one, starting with the last id again.
        const between = name === "batched" ? [-BATCH - 1, -1].map((end) => after.batched.slice(0, end)) : [];
        expect([before[name], after[name], ...between].map(String), `${name} in round ${round}`).toContain(
          String(found[name]),
        );
      }
      halfDone += Number(new Set(names.map((name) => String(found[name]) === String(after[name]))).size > 1);
      await p.ok(args);
      expect(await observed(p), `round ${round}`).toEqual(after);
      expect(await leftovers(p), `round ${round}`).toEqual([]);
    }
    if (IN_EARNEST) console.log(`${engine}: ${killed} kills, ${halfDone} of them with some tables new and others old`);
    if (kills >= 20) expect(halfDone).toBeGreaterThan(kills / 10);
  });
});
