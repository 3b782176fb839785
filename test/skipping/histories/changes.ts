// What happens between two builds: edits to the project, and changes in the warehouse.

import type { Random } from "../../support/random.ts";
import { drawAudits } from "./audits.ts";
import { sqlOf } from "./files.ts";
import { drawHook } from "./hooks.ts";
import { drawBadValue, drawModel, drawSeed, isTable, type World } from "./world.ts";

/** A change outside the project's files. */
export type Deed = { readonly sql: string[] } | { readonly drop: string } | { readonly file: string };

function bump(engine: string, by: number): string[] {
  if (engine === "duckdb") return [`create or replace macro @bump(x) as x + ${by}`];
  if (engine !== "postgres") return [];
  return [`create or replace function @bump(x integer) returns integer language sql immutable as 'select x + ${by}'`];
}

function event(engine: string, id: number, v: string | number): string {
  const day = new Date(Date.UTC(2025, 0, id)).toISOString().slice(0, 10);
  return `(${id}, ${v}, ${engine === "sqlite" ? "" : "timestamp "}'${day} 10:00:00')`;
}

export const firstDeeds = (engine: string): Deed[] => [
  { file: "n\n0\n" },
  {
    sql: [
      ...["feed", "extra"].map(
        (name) => `create table @${name} as select 1 as id, 0 as v union all select 2, 1 union all select 3, 2`,
      ),
      "create view @feed_view as select id, v from @feed",
      "create table @events (id integer, v integer, seen_at timestamp)",
      `insert into @events values ${event(engine, 1, 0)}, ${event(engine, 2, 1)}`,
      ...bump(engine, 0),
    ],
  },
];

/** Mostly one of the choices whose mark is in some model, since a change to what nothing reads can show no fault. */
function pickFelt<T>(random: Random, world: World, choices: [mark: string, choice: T][]): T {
  const text = world.models.map(sqlOf).join();
  return random.pick(random.chance(85) ? choices.filter(([mark]) => text.includes(mark)) : choices)[1];
}

/** `lastEvent` is the greatest id in the source `events`. */
export function drawDeed(random: Random, world: World, engine: string, lastEvent: number): Deed {
  const [id, v] = [1 + random.below(4), 1 + random.below(3)];
  const value = (badPercent: number) =>
    world.focus === "audits" && random.chance(badPercent) ? drawBadValue(random) : v;
  const onFeed = [
    `update @feed set v = (v + 1) % 3 where id = ${id}`,
    "update @feed set v = (v + 1) % 3",
    `insert into @feed (id, v) values (${id}, ${v})`,
    `delete from @feed where id = ${id}`,
  ];
  const onView = [
    ...(engine === "sqlite" ? ["drop view @feed_view"] : []),
    `create ${engine === "sqlite" ? "" : "or replace "}view @feed_view as select id, v + ${v} as v from @feed`,
  ];
  // Several batches at once.
  const events = Array.from({ length: 2 + random.below(2) }, (_, at) => event(engine, lastEvent + at + 1, value(30)));
  const arrival: [string, Deed] = ["events", { sql: [`insert into @events values ${events.join(", ")}`] }];
  const drop: [string, Deed] = ["", { drop: `${random.pick(["", "prod."])}m${random.below(world.models.length)}` }];
  if (world.focus === "audits" && random.chance(85)) {
    const inPlace = `update @feed set v = ${value(75)} where id = ${1 + random.below(3)}`;
    const added = `insert into @feed (id, v) values (${id + 2}, ${value(60)})`;
    // As many bad rows as before, if there was one, but not the same.
    const moved = `update @feed set v = case when id = ${id} then ${drawBadValue(random)} else 1 end`;
    const onRows = [inPlace, added, moved].map((sql): [string, Deed] => ["feed", { sql: [sql] }]);
    return pickFelt(random, world, [...onRows, arrival, arrival, arrival, ["", { sql: [random.pick(onFeed)] }]]);
  }
  return pickFelt<Deed>(random, world, [
    ["feed", { sql: [random.pick(onFeed)] }],
    ["feed", { sql: [random.pick(onFeed)] }],
    ["top()", { sql: [random.pick(onFeed)] }],
    ["extra", { sql: ["update @extra set v = (v + 1) % 3"] }],
    ["feed_view", { sql: onView }],
    ["bump", { sql: bump(engine, v) }],
    ["FILE", { file: `n\n${v}\n` }],
    arrival,
    drop,
  ]);
}

/** Changes nothing but the hooks of the tables that have one. */
function redrawHooks(random: Random, { models, focus }: World): void {
  for (const [index, model] of models.entries()) model.hook &&= drawHook(random, index, model.kind, focus);
}

/** `past` holds the branches that can be switched back to. */
export function edited(random: Random, before: World, past: readonly World[], engine: string): World {
  const world = structuredClone(before);
  const index = random.below(world.models.length);
  const [model, other] = [world.models[index], drawModel(random, index, engine, world.focus)];
  // A model with batches needs an input and a shape that suit them.
  const asOther = /cursor|microbatch/.test(other.kind) ? other : { kind: other.kind, hook: other.hook };
  for (const each of world.models) each.broken = false;
  const onAudits: [string, () => unknown][] = [
    ["", () => Object.assign(model, { spoils: drawBadValue(random) })],
    ["", () => Object.assign(model, { audits: drawAudits(random, world.focus) })],
    ["ref('seed')", () => Object.assign(world, { seed: drawSeed(random, 30) })],
  ];
  const onAnything: [string, () => unknown][] = [
    ["", () => Object.assign(model, other)],
    ["", () => Object.assign(model, { term: other.term })],
    ["", () => Object.assign(model, asOther)],
    ["", () => Object.assign(model, { kind: model.kind === "growing" ? "keyed" : "growing", hook: undefined })],
    ["", () => Object.assign(model, { hook: isTable(model) && model.kind === other.kind ? other.hook : undefined })],
    ["", () => Object.assign(model, { remark: model.remark + 1, audits: other.audits })],
    ["", () => Object.assign(model, { broken: true })],
    ["{{ this }} set", () => redrawHooks(random, world)],
    ["ref('seed')", () => Object.assign(world, { seed: drawSeed(random) })],
    ["outer(", () => Object.assign(world, { macro: (world.macro + 1) % 3 })],
    ["env_var('N')", () => Object.assign(world, { env: (world.env + 1) % 3 })],
    ["var('n')", () => Object.assign(world, { variable: (world.variable + 1) % 3 })],
    ["", () => Object.assign(world, { setting: !world.setting })],
    ["", () => Object.assign(world, structuredClone(random.pick(past)))],
  ];
  pickFelt(random, world, world.focus === "audits" && random.chance(50) ? onAudits : onAnything)();
  return world;
}

/** Gives the sources' bad rows good values, and leaves one row for each id of the feed. */
export const MEND_SOURCES: Deed = {
  sql: [
    ...["feed", "events"].map((name) => `update @${name} set v = 1 where v < 0 or v is null`),
    "delete from @feed where id in (select id from @feed group by id having count(*) > 1)",
  ],
};

/** The project without the bad rows and the errors that its own files make. */
export function mended(before: World): World {
  const world = structuredClone(before);
  world.seed = world.seed.replaceAll("-9", "1");
  for (const model of world.models) {
    Object.assign(model, { spoils: undefined, broken: false });
    if (/values \(\d, (null|-9)\)/.test(model.hook?.sql ?? "")) model.hook = undefined;
  }
  return world;
}
