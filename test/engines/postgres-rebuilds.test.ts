// What a rebuild on PostgreSQL costs its table and its readers, and how a table with history gets other columns.
import { describe, expect, test } from "vitest";
import { engines } from "../support/engines.ts";
import { audits } from "../support/shop.ts";
import { client, leftovers, until } from "./clients.ts";
import { model, scene } from "./postgres-scene.ts";
import { open } from "./warehouse.ts";

const many = (n: number) => `select id, md5((id + ${n})::text) as name from generate_series(1, 5000) as id`;
const OLD_SNAPSHOT = "begin isolation level repeatable read; select 1";
const SYNC = { materialized: "incremental", on_schema_change: "sync_all_columns" };
let keys = 0;

/** A hook that waits, and the way to run some work while a build is in it. */
function pause(me: (sql: string) => Promise<readonly unknown[]>) {
  const key = process.pid * 100 + keys++;
  const during = async (start: () => Promise<unknown>, work: () => Promise<void>) => {
    await me(`select pg_advisory_lock(${key})`);
    const building = start();
    await Promise.race([
      building,
      until(async () => (await me(`select 1 from pg_locks where objid = ${key} and not granted`)).length),
    ]);
    await work().finally(() => me(`select pg_advisory_unlock(${key})`));
    await building;
  };
  return { hook: `select pg_advisory_xact_lock(${key})`, during };
}

describe.runIf(engines.includes("postgres"))("rebuilds on postgres", () => {
  test.each([
    ["no index", {}],
    ["an index of its config", { indexes: [{ columns: ["name"] }], grants: { select: ["analyst"] } }],
    [
      "a hook's key and index",
      { post_hook: ["alter table {{ this }} add primary key (id)", "create index on {{ this }} (name)"] },
    ],
    ["a pre-hook", { pre_hook: "select 1" }],
  ])("a table with %s does not grow, and its view does not look changed", async (_name, config) => {
    const { p, me, rebuild } = await scene(many(0), config, { "models/v.sql": "select * from {{ ref('t') }}" });
    const size = async () => Number((await me("select pg_total_relation_size('@t')"))[0][0]);
    const first = await size();
    for (const n of [1, 2, 3]) await rebuild(many(n));
    await p.ok("build --select t --force");
    expect(await size()).toBeLessThan(first * 1.3);
    expect([(await p.ok("build")).ran, await me("select name = md5('4') from @v where id = 1")]).toEqual([
      [],
      [[true]],
    ]);
  });

  test("a table under its hook's materialized view does not grow", async () => {
    const post_hook = "create materialized view if not exists {{ this.schema }}.m as select count(*) from {{ this }}";
    const { me, rebuild } = await scene(many(0), { post_hook });
    const size = async () => Number((await me("select pg_total_relation_size('@t')"))[0][0]);
    const first = await size();
    for (const n of [1, 2]) await rebuild(many(n));
    expect(await size()).toBeLessThan(first * 1.3);
  });

  test("a materialized view keeps its rows through its table's rebuild, until its own audits pass", async () => {
    const files = {
      "models/m.sql": model("select id from {{ ref('t') }}", { materialized: "materialized_view" }),
      "models/m.yml": audits({ m: { id: ["not_null"] } }),
    };
    const { p } = await scene("select 1 as id", {}, files);
    p.write({ "models/t.sql": model("select null::int as id") });
    expect((await p.run("build")).outcomes.m).toBe("WITHHELD");
    expect(await p.rows("m")).toEqual([[1]]);
  });

  test.each([
    "alter table {{ this }} add primary key (id)",
    "create index by_id on {{ this }} (id); analyze {{ this }}; grant select on {{ this }} to analyst",
    "update {{ this }} set id = t.id",
    "create table {{ this.schema }}.seen as select id from {{ this.schema }}.outer_view",
    "do $$ begin create table {{ this.schema }}.seen as select id from {{ this }}; end $$",
  ])("readers do not wait after the hook `%s`, which has the new rows", async (sql) => {
    const { p, me, analyst, rebuild } = await scene("select 1 as id");
    await me(
      "create view @v as select id from @t; create view @outer_view as select * from @v; grant select on @t, @outer_view to analyst",
    );
    const { hook, during } = pause(me);
    await during(
      () => rebuild("select 2 as id", { post_hook: [sql, hook] }),
      async () => expect(await analyst("set lock_timeout = 1000; select * from @t, @outer_view")).toEqual([[1, 1]]),
    );
    expect(await analyst("select * from @t, @outer_view")).toEqual([[2, 2]]);
    if (sql.includes("seen")) expect(await p.rows("seen")).toEqual([[2]]);
    expect(await leftovers(p)).toEqual([]);
  });

  test("readers of a changed view do not wait for its hooks, which read its new rows", async () => {
    const { p, me, rebuild } = await scene("select 1 as id", { materialized: "view" });
    const [reader, { hook, during }] = [await client(p), pause(me)];
    const hooks = ["create table {{ this.schema }}.seen as select id from {{ this }}", hook];
    await during(
      () => rebuild("select 2 as id", { materialized: "view", post_hook: hooks }),
      async () => expect(await reader("set lock_timeout = 1000; select * from @t")).toEqual([[1]]),
    );
    expect([await p.rows("t"), await p.rows("seen")]).toEqual([[[2]], [[2]]]);
  });

  test("readers of a refilled table do not wait for a hook's index, or for another's trigger", async () => {
    const index = "create index by_id on {{ this }} (id)";
    const { p, me, rebuild, tie } = await scene("select 1 as id", { post_hook: index });
    await tie();
    await me("create trigger theirs before insert on @t for each row execute function @spoil()");
    const [reader, { hook, during }] = [await client(p), pause(me)];
    await during(
      () => rebuild("select 2 as id", { post_hook: [index, hook] }),
      async () => expect(await reader("set lock_timeout = 1000; select * from @t")).toEqual([[1]]),
    );
    expect(await p.rows("t")).toEqual([[2]]);
  });

  test("a grant and a revocation that others make during a build are kept", async () => {
    const { me, rebuild, attached } = await scene("select 1 as id");
    await me("grant insert on @t to analyst");
    const { hook, during } = pause(me);
    await during(
      () => rebuild("select 2 as id", { post_hook: ["create index hooked on {{ this }} (id)", hook] }),
      async () => void (await me("revoke insert on @t from analyst; grant select on @t to analyst")),
    );
    expect(await attached()).toEqual(["grant select analyst", "index hooked"]);
  });

  test("a build gives way to a reader that it would otherwise deadlock with", async () => {
    const { session, engine, at, rows, make, column } = await open("postgres");
    const reader = await engine.connect();
    for (const name of ["a", "b"]) await make(name, "select 1 as id");
    await rows("begin; select from @b", reader);
    await session.begin();
    await session.alterColumns(at("a"), { added: [column("more", "text")], dropped: [], retyped: [] });
    const reading = rows("select * from @a", reader);
    await make("b", "select 2 as other");
    await expect(session.commit()).rejects.toThrow("waits for one that it has locked");
    await session.rollback();
    expect(await reading).toEqual([[1]]);
  });

  test("an audit that runs after a hook judges the new rows", async () => {
    const config = { post_hook: "update {{ this }} set id = nullif(id, 2)" };
    const files = {
      "models/v.sql": "select id from {{ ref('t') }}",
      "models/v.yml": audits({ v: { id: ["not_null"] } }),
    };
    const { p } = await scene("select 1 as id", config, files);
    p.write({ "models/t.sql": model("select 2 as id", config) });
    expect((await p.run("build")).outcomes.t).toBe("WITHHELD");
    expect(await p.rows("v")).toEqual([[1]]);
  });

  test("an old snapshot sees a rebuilt seed's and table's rows, and those only as the hooks left them", async () => {
    const config = { post_hook: "delete from {{ this }} where id < 0" };
    const { p, rebuild } = await scene("select 1 as id", config, { "seeds/s.csv": "id\n1\n" });
    const early = await client(p);
    await early(OLD_SNAPSHOT);
    p.write({ "seeds/s.csv": "id\n2\n" });
    await rebuild("select 2 as id union all select -1");
    expect(await early("select * from @t, @s")).toEqual([[2, 2]]);
    expect(await early("select relpersistence from pg_class where oid = '@t'::regclass union select 'p'")).toEqual([
      ["p"],
    ]);
  });

  test("an incremental keeps all that it has as columns go, come and change type, under views of both kinds", async () => {
    const files = {
      "models/star.sql": "select * from {{ ref('t') }}",
      "models/stored.sql": model("select id, n from {{ ref('t') }}", {
        materialized: "materialized_view",
        indexes: [{ columns: ["id"] }],
      }),
    };
    const { p, me, rebuild, attached } = await scene("select 1 as id, 1 as n, 0 as spare", SYNC, files);
    await me(`alter table @t alter id set not null, alter n set default 7, alter n set not null;
      create unique index theirs on @t (id); alter table @t replica identity using index theirs;
      create policy small on @t using (n < 9); create publication ${p.schemas.dev} for table @t;
      create view @above as select n from @stored; create table @by_hand (id int references @t (id))`);
    const [before, oid, early] = [await attached(), await me("select '@t'::regclass::oid"), await client(p)];
    await early(OLD_SNAPSHOT);
    await rebuild("select 2 as id, 2::bigint as n, 'a' as added");
    expect([await attached(), await me("select '@t'::regclass::oid")]).toEqual([before, oid]);
    expect(await p.contents(["star", "above"])).toEqual({
      star: [
        [1, 1, null],
        [2, 2, "a"],
      ],
      above: [[1], [2]],
    });
    expect([await attached("stored"), await attached("by_hand")]).toEqual([
      [expect.stringContaining("index")],
      ["constraint by_hand_id_fkey"],
    ]);
    expect(await early("select id from @t")).toEqual([[1]]);
  });

  test("a partitioned table keeps its partitions through a new type and a full refresh", async () => {
    const { p, me, rebuild } = await scene("select 1 as id, 1 as n", SYNC);
    await me(`drop table @t; create table @t (id int, n int default 3) partition by range (id);
      create table @low partition of @t for values from (0) to (10); insert into @t values (1, 1);
      create trigger theirs before insert on @low for each row execute function @pass()`);
    await rebuild("select 2 as id, 2.5 as n");
    expect(await me("select count(*), count(*) filter (where n = 2.5) from @low")).toEqual([[2, 1]]);
    await me("create or replace trigger theirs before insert on @low for each row execute function @spoil()");
    await rebuild("select 3 as id, 'a' as other", SYNC, "build --full-refresh");
    expect(await p.rows("low")).toEqual([[3, "a"]]);
  });

  test("many tables and views are promoted in one transaction, and no reader waits before its commit", async () => {
    const { engine, session, at, text, rows, entry, make } = await open("postgres");
    const reader = await engine.connect();
    const contract = (parent: string) => ({
      columns: ["id"],
      definitions: [text(`id int primary key${parent && ` references @${parent} (id)`}`)],
    });
    const publish = async (id: number, name: string, beforeCommit = async () => {}) => {
      const tables = {
        a: { kind: "table", sql: `select ${id} as id`, contract: contract("") },
        b: { kind: "table", sql: `select ${id} as id`, contract: contract("a") },
        c: { kind: "table", sql: `select ${id} as ${name}` },
        d: { kind: "table", sql: `select ${id} as ${name}` },
      } as const;
      const views = {
        ab: "select id from @a join @b using (id)",
        cd: `select ${name} from @c join @d using (${name})`,
        top: `select id, ${name}, ${id} as own from @ab, @cd`,
      };
      const stamps: Record<string, string> = {};
      const seal = async (each: string, kind: "table" | "view") => {
        await session.queryForProject(text(`grant select on @${each} to analyst`), at(each));
        await session.grantAndComment(at(each), kind, {
          config: { indexes: kind === "table" ? [{ columns: [each < "c" ? "id" : name] }] : [] },
        });
        stamps[each] = (await session.seal(at(each), kind, { checksum: true, commented: false })).stamp;
      };
      for (const [each, content] of Object.entries(tables))
        await session.create(at(`_whorl_0123456789abcdef_${each}`), content, undefined);
      await session.begin();
      for (const [each, content] of Object.entries(tables)) {
        await session.promote(at(`_whorl_0123456789abcdef_${each}`), at(each), (await entry(each))?.kind, content);
        await seal(each, "table");
      }
      for (const [each, sql] of Object.entries(views)) await make(each, sql, "view").then(() => seal(each, "view"));
      expect(await rows("select * from @top")).toEqual([[id, id, id]]);
      await beforeCommit();
      await session.commit();
      for (const each of Object.keys(views)) expect((await entry(each))?.stamp, each).toBe(stamps[each]);
    };
    await publish(1, "x");
    for (const [id, name] of [
      [2, "x"],
      [3, "y"],
    ] as const) {
      const old = [[id - 1, id - 1, id - 1]];
      await publish(id, name, async () =>
        expect(await rows("set lock_timeout = 1000; select * from @top", reader)).toEqual(old),
      );
      expect(await rows("select * from @top", reader)).toEqual([[id, id, id]]);
    }
    expect(
      await rows("select conname, convalidated from pg_constraint where conrelid = '@b'::regclass order by 1"),
    ).toEqual([
      ["b_id_fkey", true],
      ["b_pkey", true],
    ]);
    expect(
      await rows(
        "select count(*) from pg_class where relnamespace = (select relnamespace from pg_class where oid = '@a'::regclass) and relname like '_whorl%'",
      ),
    ).toEqual([[0]]);
  });
});
