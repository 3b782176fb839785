// Inputs that change while a build reads them on PostgreSQL, and change back.
import { describe, expect, test } from "vitest";
import { engines } from "../support/engines.ts";
import type { Files } from "../support/project.ts";
import { table } from "../support/shop.ts";
import { LARGE, ownDatabase, PAD, sources } from "./postgres-database.ts";

/** SQL that waits, with its snapshot taken, while the test holds this lock. */
const gate = (lock: number) => `raw.gate(${lock})`;
/** whorl takes a compiled function's word that it is immutable, so the gate's callers can be skipped. */
const WAIT =
  "create function raw.wait(bigint) returns void immutable language internal as 'pg_advisory_xact_lock_shared_int8'";
const GATE = `create function raw.gate(lock integer) returns integer immutable language plpgsql
  as 'begin perform raw.wait(lock); return 1; end'`;
const feed = (count: number) =>
  `${GATE}; create table raw.feed as select id, ${PAD} from generate_series(1, ${count}) as id`;

/** `second` starts after `first`, and reads `input`. */
const models = (input: string): Files => ({
  "models/raw.yml": sources("feed"),
  "models/first.sql": table(`select ${gate(1)} as one, (select count(*) from {{ source('raw', 'feed') }}) * 0 as none`),
  "models/second.sql": table(`select sum(id)::integer as total from ${input}, {{ ref('first') }} where ${gate(2)} = 1`),
});

async function gatedDatabase(files: Files, setup: string) {
  const scene = await ownDatabase(files, setup);
  await scene.sql(WAIT, "admin");
  return scene;
}

type Scene = Awaited<ReturnType<typeof ownDatabase>>;

/** Builds, with `change` made while the first gate is shut, and `restore` while the second is. */
async function buildAround(
  { p, open, waitFor }: Scene,
  change: () => Promise<unknown>,
  restore: () => Promise<unknown>,
  build = () => p.ok("build"),
) {
  const keeper = await open();
  await keeper("select pg_advisory_lock(1), pg_advisory_lock(2)");
  const building = build();
  for (const [at, write] of [change, restore].entries()) {
    await waitFor(
      `pid in (select pid from pg_locks where locktype = 'advisory' and objid = ${at + 1} and not granted)`,
    );
    await write();
    await keeper(`select pg_advisory_unlock(${at + 1})`);
  }
  await building;
  await keeper.end();
}

const EDITS = [
  ["deleted and inserted again", "delete from @ where id = 1", `insert into @ select 1, ${PAD}`],
  ["inserted and deleted again", "insert into @ values (-7)", "delete from @ where id = -7"],
  ["updated and updated back", "update @ set id = -1 where id = 1", "update @ set id = 1 where id = -1"],
];
const INPUTS = [
  ["a small source", 3, "raw.feed"],
  ["a large source", LARGE, "raw.feed"],
  ["a built table", 3, "main.parent"],
] as const;

describe.runIf(engines.includes("postgres"))("rows that change and change back on postgres", () => {
  async function sceneFor(count: number, name: string) {
    const files = models(name === "raw.feed" ? "{{ source('raw', 'feed') }}" : "{{ ref('parent') }}");
    const parent = table("select * from {{ source('raw', 'feed') }}");
    const scene = await gatedDatabase({ ...files, "models/parent.sql": parent }, feed(count));
    await scene.p.ok("build -s parent");
    const isMended = async () => {
      const right = [[(count * (count + 1)) / 2]];
      expect(await scene.sql("select * from main.second")).not.toEqual(right);
      await scene.p.ok("build");
      expect(await scene.sql("select * from main.second")).toEqual(right);
    };
    return { ...scene, isMended };
  }

  describe.each(INPUTS)("in %s", (_input, count, name) => {
    test.each(EDITS)("a row is %s", async (_edit, change, restore) => {
      const scene = await sceneFor(count, name);
      const [first, second] = [change, restore].map((edit) => () => scene.sql(edit.replace("@", name)));
      await buildAround(scene, first, second);
      await scene.isMended();
      expect((await scene.p.ok("build")).ran).toEqual([]);
    });

    test.each(EDITS)("a row is %s by a writer that reports nothing", async (_edit, change, restore) => {
      const scene = await sceneFor(count, name);
      const writer = await scene.open();
      const [first, second] = [change, restore].map(
        (edit) => () => writer(`begin; ${edit.replace("@", name)}; commit; begin`),
      );
      await buildAround(scene, first, second);
      await scene.isMended();
    });
  });

  test("a row that came and went unseen is found once its writer has reported", async () => {
    const scene = await sceneFor(3, "raw.feed");
    const writer = await scene.open("admin");
    const [first, second] = EDITS[1]
      .slice(1)
      .map((edit) => () => writer(`begin; ${edit.replace("@", "raw.feed")}; commit; begin`));
    await buildAround(scene, first, second);
    await writer.end();
    await scene.isMended();
    expect((await scene.p.ok("build")).ran).toEqual([]);
  });

  test("rows that an atomic build staged from the passing rows are not used again", async () => {
    const scene = await sceneFor(3, "raw.feed");
    const { p, sql } = scene;
    p.write({ "models/last.sql": table("select absent from {{ ref('second') }}") });
    const [first, second] = EDITS[1].slice(1).map((edit) => () => sql(edit.replace("@", "raw.feed")));
    await buildAround(scene, first, second, () => p.run("build --atomic"));
    p.write({ "models/last.sql": table("select total from {{ ref('second') }}") });
    await p.ok("build --atomic");
    expect(await sql("select * from main.last")).toEqual([[6]]);
  });

  test("an audit that passed on the passing rows runs again", async () => {
    const { "models/second.sql": _, ...files } = models("");
    const scene = await gatedDatabase(
      {
        ...files,
        "tests/no_three.sql": `with found as materialized (select raw.gate(one + 1), (select count(*) from {{ source('raw', 'feed') }} where id = 3) as n from {{ ref('first') }}) select * from found where n > 0`,
      },
      feed(3),
    );
    await buildAround(
      scene,
      () => scene.sql("delete from raw.feed where id = 3"),
      () => scene.sql(`insert into raw.feed select 3, ${PAD}`),
    );
    expect((await scene.p.run("build")).outcomes.no_three).toBe("fail");
  });

  test("a small source that is loaded again with equal rows skips its readers, unless they depend on its order", async () => {
    const { p, sql } = await gatedDatabase(
      {
        "models/raw.yml": sources("feed"),
        "models/total.sql": table("select sum(id) as total from {{ source('raw', 'feed') }}"),
        "models/top.sql": table("select id from {{ source('raw', 'feed') }} limit 1"),
      },
      feed(3),
    );
    await p.ok("build");
    await sql(`truncate raw.feed; insert into raw.feed select id, ${PAD} from generate_series(3, 1, -1) as id`);
    expect((await p.ok("build")).ran).toEqual(["top"]);
    expect(await sql("select * from main.top")).toEqual([[3]]);
    await sql("create index by_id on raw.feed (id); cluster raw.feed using by_id");
    expect((await p.ok("build")).ran).toEqual(["top"]);
    expect(await sql("select * from main.top")).toEqual([[1]]);
  });
});
