// The project whose builds are killed, the rows that each round brings, and what each relation should then hold.
import { isDeepStrictEqual } from "node:util";
import { FAST_FOLDER, type Project, project, type Rows } from "../../support/project.ts";
import { audits, table } from "../../support/shop.ts";

/** Each round brings two batches of this many rows. */
const BATCH = 5;
/** The `kind` of a row that fails the audits. Every model has an audit against it, or lies beneath or after one that has. */
const BAD_KIND = -1;

const events = "{{ source('raw', 'events') }}";
const incremental = (config: string, sql: string) => `{{ config(materialized='incremental', ${config}) }}\n${sql}`;
const inBatches = incremental(
  `incremental_strategy='append', cursor='id', cursor_type='integer', cursor_start=0, batch_size=${BATCH}`,
  `select id, kind from ${events}`,
);
const knownKind = { accepted_values: { arguments: { values: [0, 1], quote: false } } };
const files = {
  "models/raw.yml": { sources: [{ name: "raw", schema: "{{ target.schema }}", tables: [{ name: "events" }] }] },
  "models/latest.sql": table(
    `select kind, max(id) as id {{ ", 0 as extra" if var("round") is odd }} from ${events} group by kind`,
    "post_hook='select count(*) from {{ this }}'",
  ),
  "models/shown.sql": "select kind, id from {{ ref('latest') }}",
  // Only the audit of `joined` can hold it back, through two views and a join.
  "models/copied.sql": table(`select id, kind from ${events}`),
  "models/passed.sql": "select id, kind from {{ ref('copied') }}",
  "models/joined.sql": "select id, kind from {{ ref('passed') }} cross join {{ ref('stamp') }}",
  "models/appended.sql": incremental(
    "incremental_strategy='append'",
    `select id, kind from ${events} {% if is_incremental() %} where id > (select max(id) from {{ this }}) {% endif %}`,
  ),
  "models/keyed.sql": incremental(
    "incremental_strategy='delete+insert', unique_key='kind'",
    "select * from {{ ref('shown') }}",
  ),
  "models/batched.sql": inBatches,
  // Its audit cannot judge one batch alone.
  "models/gathered.sql": inBatches,
  "tests/two_kinds.sql": "select count(*) as n from {{ ref('gathered') }} having count(distinct kind) > 2",
  "snapshots/history.yml": {
    snapshots: [
      {
        name: "history",
        relation: "ref('shown')",
        config: { strategy: "check", unique_key: "kind", check_cols: ["id"] },
      },
    ],
  },
  "models/audits.yml": audits({
    shown: { kind: ["unique", knownKind] },
    joined: { kind: [knownKind] },
    appended: { id: ["unique"] },
    batched: { kind: [knownKind] },
  }),
};

export type Contents = Record<string, Rows | null>;

const range = (count: number) => Array.from({ length: count }, (_, at) => at);
const idsAfter = (round: number) => range((round + 1) * 2 * BATCH);
const latestAfter = (round: number) =>
  idsAfter(round)
    .slice(-2)
    .map((id) => [id % 2, id]);

export async function emptyProject(engine: string): Promise<Project> {
  const p = project({ engine, files, profile: { threads: 2 }, parent: FAST_FOLDER });
  await p.sql("create table @events (id integer, kind integer)");
  return p;
}

export const bringsBadRow = (round: number) => round % 4 === 2;

/** Brings the round's new rows, and gives the arguments of its build. A bad row lies in the first batch. */
export async function arrive(p: Project, round: number): Promise<string> {
  const ids = idsAfter(round).slice(-2 * BATCH);
  const rows = [...ids.map((id) => `(${id}, ${id % 2})`), ...(bringsBadRow(round) ? [`(${ids[0]}, ${BAD_KIND})`] : [])];
  await p.sql(`insert into @events values ${rows}`);
  p.write({ "seeds/stamp.csv": `n\n${round}\n` });
  return `build --vars {"round":${round}} --log-format json --log-level debug`;
}

export const removeBadRow = (p: Project) => p.sql(`delete from @events where kind = ${BAD_KIND}`);

/** What each relation holds once a round is built. */
export function expected(round: number): Contents {
  const [all, latest] = [idsAfter(round).map((id) => [id, id % 2]), latestAfter(round)];
  const history = [0, 1].flatMap((kind) =>
    range(round + 1).map((each) => [...latestAfter(each)[kind], each === round ? 1 : 0]),
  );
  return {
    ...{ stamp: [[round]], latest: latest.map((row) => (round % 2 ? [...row, 0] : row)), shown: latest, keyed: latest },
    ...{ copied: all, passed: all, joined: all, appended: all, batched: all, gathered: all, history },
  };
}

export async function observed(p: Project): Promise<Contents> {
  const history = await p.sql(
    "select kind, id, case when dbt_valid_to is null then 1 else 0 end from @history order by 1, 2",
  );
  return { ...(await p.contents(Object.keys(expected(0)).filter((name) => name !== "history"))), history };
}

export const withBadRows = (found: Contents) =>
  Object.keys(found).filter((name) => found[name]?.some((row) => row.includes(BAD_KIND)));

/** The relations by what they hold. Only a cursor model can hold some `batches`, and none should be `broken`. */
export function byState(found: Contents, round: number) {
  const [before, after] = [expected(round - 1), expected(round)];
  // Batches commit one by one, starting with the last id again.
  const between = [-BATCH - 1, -1].map((end) => after.batched?.slice(0, end));
  const states: Record<"old" | "new" | "batches" | "broken", string[]> = { old: [], new: [], batches: [], broken: [] };
  for (const [name, rows] of Object.entries(found)) {
    const holds = (other: unknown) => isDeepStrictEqual(rows, other);
    if (holds(before[name])) states.old.push(name);
    else if (holds(after[name])) states.new.push(name);
    else states[/^(batched|gathered)$/.test(name) && between.some(holds) ? "batches" : "broken"].push(name);
  }
  return states;
}
