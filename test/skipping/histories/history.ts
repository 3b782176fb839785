// One drawn history, played on two warehouses: one builds as a user would, and its twin with --force.

import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { typeOf } from "../../support/engines.ts";
import { type Options, project } from "../../support/project.ts";
import { type Random, randomFrom } from "./random.ts";
import { drawModel, drawSeed, drawWorld, filesOf, settles, type World } from "./world.ts";

/** Two more follow, of the whole project: one after no change, and one after a change in the warehouse alone. */
const DRAWN = 6;

type Project = ReturnType<typeof project>;

/** What happens between two builds, outside the project's files. */
type Deed = { readonly sql: string[] } | { readonly drop: string } | { readonly file: string };

function bump(engine: string, by: number): string[] {
  if (engine === "duckdb") return [`create or replace macro @bump(x) as x + ${by}`];
  if (engine !== "postgres") return [];
  return [`create or replace function @bump(x integer) returns integer language sql immutable as 'select x + ${by}'`];
}

/** Mostly one of the choices whose mark is in some model, since a change to what nothing reads can show no wrong skip. */
function pickFelt<T>(random: Random, world: World, engine: string, choices: [mark: string, choice: T][]): T {
  const files = filesOf(world, engine);
  const text = world.models.map((_, index) => files[`models/m${index}.sql`]).join();
  return random.pick(random.chance(85) ? choices.filter(([mark]) => text.includes(mark)) : choices)[1];
}

function drawDeed(random: Random, world: World, engine: string): Deed {
  const [id, v] = [1 + random.below(4), 1 + random.below(3)];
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
  return pickFelt<Deed>(random, world, engine, [
    ["feed", { sql: [random.pick(onFeed)] }],
    ["feed", { sql: [random.pick(onFeed)] }],
    ["top()", { sql: [random.pick(onFeed)] }],
    ["extra", { sql: ["update @extra set v = (v + 1) % 3"] }],
    ["feed_view", { sql: onView }],
    ["bump", { sql: bump(engine, v) }],
    ["FILE", { file: `n\n${v}\n` }],
    ["", { drop: `${random.pick(["", "prod."])}m${random.below(world.models.length)}` }],
  ]);
}

/** `past` holds the branches that can be switched back to. */
function edited(random: Random, before: World, past: readonly World[], engine: string): World {
  const world = structuredClone(before);
  const index = random.below(world.models.length);
  const [model, other] = [world.models[index], drawModel(random, index, engine)];
  for (const each of world.models) each.broken = false;
  const edit = pickFelt<() => unknown>(random, world, engine, [
    ["", () => Object.assign(model, other)],
    ["", () => Object.assign(model, { term: other.term })],
    ["", () => Object.assign(model, { kind: other.kind, hook: other.hook })],
    ["", () => Object.assign(model, { kind: model.kind === "growing" ? "keyed" : "growing", hook: "" })],
    ["", () => Object.assign(model, { hook: model.kind === "table" ? other.hook : "" })],
    ["", () => Object.assign(model, { remark: model.remark + 1, audited: other.audited })],
    ["", () => Object.assign(model, { broken: true })],
    ["ref('seed')", () => Object.assign(world, { seed: drawSeed(random) })],
    ["outer(", () => Object.assign(world, { macro: (world.macro + 1) % 3 })],
    ["env_var('N')", () => Object.assign(world, { env: (world.env + 1) % 3 })],
    ["var('n')", () => Object.assign(world, { variable: (world.variable + 1) % 3 })],
    ["", () => Object.assign(world, { setting: !world.setting })],
    ["", () => Object.assign(world, structuredClone(random.pick(past)))],
  ]);
  edit();
  return world;
}

function drawCommand(random: Random, world: World, target: string): string[] {
  const model = `m${random.below(world.models.length)}`;
  const selection = random.chance(25) ? ["-s", random.pick([model, `+${model}`, `${model}+`])] : [];
  return [
    ...["build", "--target", target, ...selection],
    ...(selection.length > 0 && target === "dev" && random.chance(50) ? ["--defer-to", "prod"] : []),
    ...(random.chance(20) ? [random.pick(["--no-audits", "--no-audits", "--empty", "--full-refresh"])] : []),
  ];
}

async function apply(p: Project, deed: Deed): Promise<void> {
  if ("file" in deed) p.write({ "outside.csv": deed.file });
  else if ("sql" in deed) await p.sql(...deed.sql);
  // It may be a view, or not be there. Where an engine guards a table that views read, it is left.
  else await p.sql(`drop table @${deed.drop}`).catch(() => p.sql(`drop view @${deed.drop}`).catch(() => undefined));
}

/** Throws, with the history so far, at the first wrong skip or needless build. */
export async function playHistory(seed: number, options: Pick<Options, "engine" | "cli">) {
  const engine = typeOf(options.engine ?? "duckdb");
  const random = randomFrom(seed);
  const [own, twin] = [project(options), project(options)];
  const story: string[] = [];
  const past = [drawWorld(random, engine)];
  const relations = ["seed", ...past[0].models.map((_, index) => `m${index}`)];
  const names = ["extra", ...relations, ...relations.map((name) => `prod.${name}`)];
  let world = past[0];
  let skips = 0;

  const build = (p: Project, args: string[]) =>
    p.run(args, { RAW: p.schemas.dev, N: String(world.env), FILE: join(p.dir, "outside.csv") });
  for (const p of [own, twin]) {
    await apply(p, { file: "n\n0\n" });
    await p.sql(
      ...["feed", "extra"].map(
        (name) => `create table @${name} as select 1 as id, 0 as v union all select 2, 1 union all select 3, 2`,
      ),
      "create view @feed_view as select id, v from @feed",
      ...bump(engine, 0),
    );
  }

  const home = random.pick(["dev", "prod"]);
  for (let step = 0; step < DRAWN + 2; step++) {
    const isDrawn = step < DRAWN;
    for (let changes = step === 0 ? 0 : isDrawn ? random.below(3) : step - DRAWN; changes > 0; changes--) {
      if (isDrawn && random.chance(55)) {
        world = edited(random, world, past, engine);
        past.push(world);
      } else {
        const deed = drawDeed(random, world, engine);
        story.push(JSON.stringify(deed));
        for (const p of [own, twin]) await apply(p, deed);
      }
    }
    const files = filesOf(world, engine);
    const target = random.chance(75) ? home : random.pick(["dev", "prod"]);
    const args = step === 0 || !isDrawn ? ["build", "--target", home] : drawCommand(random, world, target);
    if (isDrawn) for (const p of [own, twin]) p.write(files);
    // The twin goes first, which leaves a file that was just written the time to get a stamp.
    const forced = await build(twin, [...args, "--force"]);
    const built = await build(own, args);
    story.push(
      JSON.stringify({ ...world, models: undefined }),
      ...relations.slice(1).map((name) => `${name}: ${files[`models/${name}.sql`]}`.replaceAll("\n", " ")),
    );
    story.push(`whorl ${args.join(" ")}\n${built.output}`);
    const told = () => `history ${seed} on ${own.engine}:\n${story.join("\n")}\nthe twin:\n${forced.output}`;
    skips += Object.values(built.outcomes).filter((outcome) => outcome === "UNCHANGED").length;

    expect(await own.contents(names), `WRONG SKIP in ${told()}`).toEqual(await twin.contents(names));
    expect(built.code, `WRONG SKIP in ${told()}`).toBe(forced.code);
    if (
      built.code !== 0 ||
      !settles(world) ||
      args.includes("--empty") ||
      args.includes("--full-refresh") ||
      (isDrawn ? random.chance(60) : step > DRAWN)
    )
      continue;
    if (world.models.some(({ kind }) => kind === "keyed")) await build(own, args);
    // So that the database file is old enough for this build to leave a receipt.
    await sleep(25);
    const again = await build(own, args);
    const needless = again.ran.filter((name) => !name.includes("on-run-start"));
    expect(needless, `NEEDLESS BUILD in ${told()}\nagain:\n${again.output}`).toEqual([]);
  }
  return { skips };
}
