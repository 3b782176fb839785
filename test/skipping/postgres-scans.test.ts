// How often a build scans a large source on PostgreSQL.
import { describe, expect, test } from "vitest";
import { engines } from "../support/engines.ts";
import type { Files } from "../support/project.ts";
import { table } from "../support/shop.ts";
import { LARGE, ownDatabase, PAD, sources } from "./postgres-database.ts";

const FEED = "{{ source('raw', 'feed') }}";
const SETUP = `create table raw.feed as select id, 0 as amount, ${PAD} from generate_series(1, ${LARGE}) as id;
  alter table raw.feed add primary key (id); analyze raw.feed`;

const cheapReaders: Files = {
  "models/raw.yml": sources("feed"),
  "models/direct.sql": table(`select id, amount from ${FEED} where id = 1`),
  "models/staged.sql": `select * from ${FEED}`,
  "models/behind.sql": table("select id, amount from {{ ref('staged') }} where id = 2"),
  "models/newest.sql": `{{ config(materialized='incremental') }}
    select id from ${FEED} where id > {{ '(select max(id) from %s) and id > %d' % (this, ${LARGE - 5}) if is_incremental() else ${LARGE - 5} }}`,
  "models/child.sql": table("select * from {{ ref('direct') }} union all select * from {{ ref('behind') }}"),
  "models/newest_child.sql": table("select count(*)::integer from {{ ref('newest') }}"),
  "tests/no_zero.sql": `select id from ${FEED} where id = 0`,
};

async function scene(files: Files) {
  const database = await ownDatabase(files, SETUP);
  async function build() {
    let result: Awaited<ReturnType<typeof database.p.run>>;
    const scans = await database.scansOf("raw.feed", async () => {
      result = await database.p.run("build");
    });
    return { ...result, scans };
  }
  return { ...database, build };
}

describe.runIf(engines.includes("postgres"))("scans of a large source on postgres", () => {
  test("readers that cost less than the scan are run in its place, and equal rows stop there", async () => {
    const { sql, build } = await scene(cheapReaders);
    expect(await build()).toMatchObject({ code: 0, scans: 0 });
    const unchanged = await build();
    expect(unchanged).toMatchObject({ scans: 0, ran: ["behind", "direct", "newest", "no_zero", "staged"] });
    expect(unchanged.output).toContain("source raw.feed, which costs more to scan for changes than its readers");

    await sql(`update raw.feed set amount = 5 where id = 2; insert into raw.feed values (${LARGE + 1})`);
    expect(await build()).toMatchObject({ code: 0, scans: 0 });
    expect(await sql("select amount from main.child order by id")).toEqual([[0], [5]]);
    expect(await sql("select * from main.newest_child")).toEqual([[6]]);
    await sql("insert into raw.feed values (0)");
    expect((await build()).outcomes.no_zero).toBe("fail");
  });

  test("with a reader that costs as much, the source is scanned once, and an unchanged build runs nothing", async () => {
    const total = table(`select sum(amount)::integer from ${FEED}`);
    const { sql, open, build } = await scene({ ...cheapReaders, "models/total.sql": total });
    // It may be writing, for all that whorl can see.
    await open("analyst");
    expect(await build()).toMatchObject({ code: 0, scans: 2 });
    // An incremental model runs until it changes no row.
    expect(await build()).toMatchObject({ scans: 1, ran: ["newest"] });
    expect(await build()).toMatchObject({ scans: 1, ran: [] });
    await sql("update raw.feed set amount = 5 where id = 2");
    expect(await build()).toMatchObject({ code: 0, scans: 2 });
    expect(await sql("select * from main.total")).toEqual([[5]]);
  });

  test("such a reader is foreseen behind a view that is not there yet", async () => {
    const { "models/raw.yml": raw, "models/staged.sql": staged } = cheapReaders;
    const total = table("select sum(amount) from {{ ref('staged') }}");
    const { build } = await scene({ "models/raw.yml": raw, "models/staged.sql": staged, "models/total.sql": total });
    expect(await build()).toMatchObject({ code: 0, scans: 2 });
    expect(await build()).toMatchObject({ scans: 1, ran: [] });
  });

  test("cursor models share one scan for its version and one for its tally, and each gets a late row", async () => {
    const names = ["a", "b", "c", "d", "e"];
    const model = `{{ config(materialized='incremental', cursor='id', cursor_type='integer') }} select id from ${FEED}`;
    const models = Object.fromEntries(names.map((name) => [`models/${name}.sql`, model]));
    const { sql, build } = await scene({ "models/raw.yml": sources("feed"), ...models });
    // Each worker of a parallel scan would be counted.
    await sql("alter table raw.feed set (parallel_workers = 0); delete from raw.feed where id = 7");
    await build();
    await sql("insert into raw.feed values (7)");
    expect(await build()).toMatchObject({ code: 0, scans: 2 });
    for (const name of names) expect(await sql(`select id from main.${name} where id = 7`)).toEqual([[7]]);
  });

  test("an audit of every row counts as such a reader", async () => {
    const feed = { name: "feed", columns: [{ name: "amount", data_tests: ["not_null"] }] };
    const { p, build } = await scene({ ...cheapReaders, "models/raw.yml": sources(feed) });
    await build();
    await build();
    expect(await build()).toMatchObject({ scans: 1, ran: [] });
    expect((await p.ok("plan")).output).not.toContain("costs more to scan");
  });
});
