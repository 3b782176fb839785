// What replacing a relation on PostgreSQL keeps, and what its readers see meanwhile.
import { describe, expect, test } from "vitest";
import { engines } from "../support/engines.ts";
import { project } from "../support/project.ts";
import { audits, table } from "../support/shop.ts";
import { client, leftovers, until } from "./clients.ts";

const engine = "postgres";
const INDEXES = "select count(*) from pg_index where indrelid = '@t'::regclass";

async function published(sql: string, config = "", files = {}) {
  const p = project({ engine, files: { "models/t.sql": table(sql, config), ...files } });
  await p.ok("build");
  const [me, analyst] = [await client(p), await client(p, { user: "analyst" })];
  await me(`grant usage, create on schema ${p.schemas.dev} to analyst; grant select on @t to analyst`);
  const rebuild = (next: string, args = "build") => {
    p.write({ "models/t.sql": table(next, config) });
    return p.run(args);
  };
  return { p, me, analyst, rebuild };
}

describe.runIf(engines.includes(engine))("postgres", () => {
  test("views, grants, indexes and policies outlive new rows, new columns and new types", async () => {
    const { p, me, analyst, rebuild } = await published(
      "select 1 as id, 'a' as name",
      "indexes=[{'columns': ['id'], 'unique': true}]",
    );
    await me(`create index by_name on @t (lower(name)); comment on table @t is 'kept';
      alter table @t enable row level security; create policy positive on @t using (id > 0);
      create view @v with (security_barrier) as select id, name from @t; create view @w as select id from @v;
      create materialized view @m as select id from @t; create index on @m (id); grant select on @w, @m to analyst`);
    const steps = [
      ["select 2 as id, 'b' as name", 2],
      ["select true as flag, 'c' as name, 3 as id", 3],
      ["select 'd'::varchar(5) as name, 4::bigint as id union all select 'hidden', -1", 4],
    ];
    for (const [sql, id] of steps) {
      expect((await rebuild(sql)).outcomes).toEqual({ t: "success" });
      expect(await analyst("select id from @t")).toEqual([[id]]);
      expect(await analyst("select max(id) from @w")).toEqual([[id]]);
      expect(await me(INDEXES)).toEqual([[2]]);
    }
    expect(await analyst("select max(id) from @m")).toEqual([[4]]);
    expect(
      await me("select reloptions, obj_description('@t'::regclass) from pg_class where oid = '@v'::regclass"),
    ).toEqual([['["security_barrier=true"]', "kept"]]);
    expect(await me("select count(*) from pg_index where indrelid = '@m'::regclass")).toEqual([[1]]);
    expect(await me("select reltuples from pg_class where oid = '@t'::regclass")).toEqual([[2]]);
    expect(await leftovers(p)).toEqual([]);
    expect((await p.ok("build")).ran).toEqual([]);
  });

  test("a table without a key is rebuilt although a publication forbids deleting from it", async () => {
    const { p, me, analyst, rebuild } = await published("select 1 as id");
    await me(`create publication ${p.schemas.dev} for table @t`);
    expect((await rebuild("select 2 as id")).outcomes).toEqual({ t: "success" });
    expect(await analyst("select id from @t")).toEqual([[2]]);
  });

  test("another owner's view is kept, and a change that would break it fails whole and names it", async () => {
    const { p, me, analyst, rebuild } = await published("select 1 as id, 'a' as name, 0 as spare", "", {
      "models/everything.sql": "select * from {{ ref('t') }}",
    });
    await analyst("create view @theirs as select id from @t");
    await me("create index on @t (name)");
    expect((await rebuild("select 2 as id, 'b' as name, 0 as spare")).output).toContain("FAIL=0");
    expect((await rebuild("select 3 as id, 7 as name, true as added")).output).toContain("FAIL=0");
    expect(await analyst("select * from @theirs")).toEqual([[3]]);
    expect(await p.contents(["t", "everything"])).toEqual({ t: [[3, 7, true]], everything: [[3, 7, true]] });
    expect(await me(INDEXES)).toEqual([[1]]);
    for (const sql of ["select 4 as name", "select 'x' as id"]) {
      const { outcomes, output } = await rebuild(sql);
      expect(outcomes.t).toBe("error");
      expect(output).toMatch(/"theirs".*analyst/);
      expect(await p.rows("t")).toEqual([[3, 7, true]]);
    }
  });

  test("a column can go from under a model's view, but not from under a view that needs it", async () => {
    const { p, me, rebuild } = await published("select 1 as id, 2 as x, 3 as y", "", {
      "models/star.sql": "select * from {{ ref('t') }}",
      "models/above.sql": "select * from {{ ref('star') }}",
      "models/named.sql": "select y from {{ ref('t') }}",
    });
    expect((await rebuild("select 1 as id, 4 as y", "build -s t")).output).toContain("FAIL=0");
    expect(await p.rows("above")).toEqual([[1, 4]]);
    expect((await rebuild("select 1 as id, 5 as z", "build -s t")).output).toContain('"named"');
    p.write({ "models/named.sql": "select z from {{ ref('t') }}" });
    await p.ok("build");
    expect(await p.contents(["named", "above"])).toEqual({ named: [[5]], above: [[1, 5]] });
    expect((await p.ok("build")).ran).toEqual([]);
    await me("create view @by_hand as select z from @above");
    expect((await rebuild("select 1 as id")).code).toBe(1);
    expect(await me("select * from @by_hand")).toEqual([[5]]);
  });

  test.each(["rename column x to y", "rename x to y"])("a view reads the column of a hook's `%s`", async (clause) => {
    const { p, rebuild } = await published("select 1 as x", `post_hook='alter table {{ this }} ${clause}'`, {
      "models/v.sql": "select y from {{ ref('t') }}",
    });
    expect((await rebuild("select 2 as x")).output).toContain("FAIL=0");
    expect(await p.rows("v")).toEqual([[2]]);
  });

  test.each([
    ["both tables rename their key", "u"],
    ["a new table takes another's place", "w"],
  ])("where %s under a view, the hint's --atomic builds it", async (_name, other) => {
    const join = (name: string, key: string) => `select n from {{ ref('t') }} join {{ ref('${name}') }} using (${key})`;
    const { p, rebuild } = await published("select 1 as id", "", {
      "models/u.sql": table("select 1 as id, 4 as n"),
      "models/v.sql": join("u", "id"),
    });
    p.write({ [`models/${other}.sql`]: table("select 2 as k, 5 as n"), "models/v.sql": join(other, "k") });
    expect((await rebuild("select 2 as k", "build --select t v")).output).toContain("whorl build --atomic");
    await p.ok("build --atomic");
    expect(await p.rows("v")).toEqual([[5]]);
  });

  test("where a deleted model's view needs a column, the hint's prune frees it", async () => {
    const { p, rebuild } = await published("select 1 as id, 2 as x", "", {
      "models/v.sql": "select x from {{ ref('t') }}",
    });
    p.write({ "models/v.sql": null });
    expect((await rebuild("select 2 as id")).output).toContain("whorl prune --yes");
    await p.ok("prune --yes");
    await p.ok("build");
    expect(await p.rows("t")).toEqual([[2]]);
  });

  test.each(["select 2 as id", "select 2 as id, 'new' as added"])(
    "readers see rows, and do not wait, while `%s` is in its post-hook",
    async (sql) => {
      const { p, me, analyst } = await published("select 1 as id");
      const [early, key] = [await client(p), process.pid];
      await early("begin isolation level repeatable read; select 1");
      await me(`select pg_advisory_lock(${key})`);
      p.write({ "models/t.sql": table(sql, `post_hook='select pg_advisory_xact_lock(${key})'`) });
      const building = p.ok("build");
      await until(async () => (await me(`select 1 from pg_locks where objid = ${key} and not granted`)).length);
      expect(await analyst("set lock_timeout = 1000; select id from @t")).toEqual([[1]]);
      await me(`select pg_advisory_unlock(${key})`);
      await building;
      expect(await early("select count(*) from @t")).toEqual([[1]]);
      expect(await analyst("select id from @t")).toEqual([[2]]);
    },
  );

  test("a swap waits for an idle reader without queueing others, says for whom, and gives up in time", async () => {
    const { p, analyst, rebuild } = await published("select 1 as id");
    await analyst("begin; select * from @t");
    expect((await rebuild("select 2 as id")).output).toContain("FAIL=0");
    const { outcomes, output } = await rebuild("select 3 as id, 4 as more", "build --lock-timeout 1");
    expect(outcomes.t).toBe("error");
    expect(output).toMatch(/Waiting for .* as analyst on connection \d+/);
    expect(await p.rows("t")).toEqual([[2]]);
  });

  test("two workers that reshape the tables under one view deadlock neither each other nor its reader", async () => {
    const model = table("select {{ var('n', 0) }} as n, 0 as c{{ var('n', 0) }}");
    const p = project({ engine, profile: { threads: 2 }, files: { "models/a.sql": model, "models/b.sql": model } });
    await p.ok("build");
    const reader = await client(p);
    await reader(
      "create view @joined as select a.n as a, b.n as b from @a a, @b b; create view @outermost as select * from @joined",
    );
    let done = false;
    const building = (async () => {
      for (let n = 1; n <= 5; n++) await p.ok(["build", "--vars", `n: ${n}`]);
    })().finally(() => (done = true));
    while (!done) expect(await reader("select * from @outermost")).toHaveLength(1);
    await building;
    expect(await reader("select * from @outermost")).toEqual([[5, 5]]);
  });

  test("post-hooks that add keys, indexes and statistics can run again on the kept table", async () => {
    const hooks = [
      "alter table {{ this }} add primary key (id)",
      "create index named on {{ this }} (a)",
      "create index on {{ this }} (b)",
      "create statistics {{ this.schema }}.pairs on a, b from {{ this }}",
    ];
    const { me, rebuild } = await published("select 1 as id, 2 as a, 3 as b", `post_hook=${JSON.stringify(hooks)}`);
    for (const sql of ["select 2 as id, 2 as a, 3 as b", "select 3 as id, 2 as a, 3 as b, 4 as c"]) {
      const { outcomes, output } = await rebuild(sql);
      expect(outcomes, output).toEqual({ t: "success" });
      expect(await me(INDEXES)).toEqual([[3]]);
      expect(await me("select stxname from pg_statistic_ext where stxrelid = '@t'::regclass")).toEqual([["pairs"]]);
    }
  });

  test("a table without columns is refilled", async () => {
    const { me, rebuild } = await published("select");
    await rebuild("select from generate_series(1, 3)");
    expect(await me("select count(*) from @t")).toEqual([[3]]);
  });

  test("grants and indexes follow the config", async () => {
    const { p, me, analyst } = await published("select 1 as id", "indexes=[{'columns': ['id'], 'unique': true}]");
    const twice = "select 1 as id union all select 1";
    p.write({
      "models/t.sql": table(
        twice,
        "grants={'select': []}, unlogged=true, indexes=[{'columns': ['id'], 'type': 'hash'}]",
      ),
    });
    await p.ok("build");
    await expect(analyst("select * from @t")).rejects.toThrow("permission denied");
    expect(await me("select pg_get_indexdef(indexrelid) from pg_index where indrelid = '@t'::regclass")).toEqual([
      [expect.stringContaining("USING hash")],
    ]);
    p.write({ "models/t.sql": table(twice, "grants={'select': ['Analyst']}, unlogged=true") });
    await p.ok("build");
    expect(await analyst("select count(*) from @t")).toEqual([[2]]);
    expect(await me(INDEXES)).toEqual([[0]]);
  });

  test("a contract's named key and the foreign keys to it survive, and no delete cascades", async () => {
    const constraints = [{ type: "primary_key", name: "t_key", columns: ["id"] }];
    const properties = (...names) => ({
      models: [
        {
          name: "t",
          config: { contract: { enforced: true } },
          constraints,
          columns: names.map((name) => ({ name, data_type: "int" })),
        },
      ],
    });
    const { p, me, rebuild } = await published("select 1 as id", "", { "models/t.yml": properties("id") });
    await me("create table @child (id int references @t on delete cascade); insert into @child values (1)");
    expect((await rebuild("select 1 as id union all select 2")).output).toContain("FAIL=0");
    p.write({ "models/t.yml": properties("id", "n") });
    expect((await rebuild("select 1 as id, 5 as n")).output).toContain("FAIL=0");
    expect(await p.rows("child")).toEqual([[1]]);
    expect(await me("select conname from pg_constraint where contype <> 'n' and conrelid = '@t'::regclass")).toEqual([
      ["t_key"],
    ]);
    await expect(me("insert into @child values (9)")).rejects.toThrow("foreign key");
  });

  test("a materialized view follows its table and its query, and is skipped otherwise", async () => {
    const model = (sql: string) =>
      `{{ config(materialized='materialized_view', indexes=[{'columns': ['id']}]) }} ${sql} from {{ ref('t') }}`;
    const { p, me, analyst, rebuild } = await published("select 1 as id", "", { "models/m.sql": model("select id") });
    await me("grant select on @m to analyst; create view @on_m as select id from @m");
    expect((await p.ok("build")).ran).toEqual([]);
    p.write({ "models/m.sql": model("select id, id * 2 as twice") });
    expect((await rebuild("select 2 as id")).ran).toEqual(["m", "t"]);
    await analyst("create view @theirs as select twice from @m");
    expect((await rebuild("select 3 as id")).output).toContain("FAIL=0");
    expect([await me("select * from @on_m"), await analyst("select * from @theirs")]).toEqual([[[3]], [[6]]]);
    expect(await me("select count(*) from pg_index where indrelid = '@m'::regclass")).toEqual([[1]]);
    expect((await p.ok("build")).ran).toEqual([]);
  });

  test("a large table is known again after a rollback or a reset of the counters, but not after another's write", async () => {
    const rows = "select generate_series(1, 500001) as id";
    const model = `{{ config(materialized='incremental') }} ${rows} {{ 'limit 0' if is_incremental() }}`;
    const p = project({ engine, files: { "models/t.sql": model } });
    await p.ok("build");
    await p.ok("build");
    expect(await p.sql("select body::json -> 'checksum' from @_whorl_fingerprints order by seq desc limit 1")).toEqual([
      [null],
    ]);
    await p.sql("begin; delete from @t where id = 1; insert into @t values (0); rollback");
    expect((await p.ok("build")).ran).toEqual([]);
    await (await client(p, { user: "admin" }))("select pg_stat_reset_single_table_counters('@t'::regclass)");
    expect((await p.ok("build")).ran).toEqual([]);
    for (const write of ["update @t set id = 0 where id = 1", "delete from @t where id = 2"]) {
      await p.sql(write);
      expect((await p.ok("build")).output).toContain("something else has written it");
      await p.ok("build");
    }
  });

  test("failures stored as a view block neither the sweep of a kept table nor the loss of a column", async () => {
    const { p, rebuild } = await published("select 1 as id, 2 as x", "", {
      "models/t.yml": audits({ t: { id: [{ not_null: { config: { store_failures_as: "view" } } }] } }),
    });
    expect((await rebuild("select null::int as id, 2 as x")).outcomes.t).toBe("WITHHELD");
    for (const sql of ["select 2 as id, 2 as x", "select 3 as id"])
      expect((await rebuild(sql)).output).toContain("FAIL=0");
    expect([await p.rows("t"), await leftovers(p)]).toEqual([[[3]], []]);
  });

  test("names of 63 bytes are built, and a longer one cannot touch its namesake", async () => {
    const [first, second] = [`${"é".repeat(31)}a`, `${"é".repeat(31)}b`];
    const files = {
      "models/a.sql": table("select 1 as n", `alias='${first}'`),
      "models/b.sql": table("select 2 as n", `alias='${second}'`),
    };
    const p = project({ engine, files });
    await p.ok("build");
    p.write({ "models/c.sql": table("select 3 as n", `alias='${first}x'`) });
    const { outcomes, output } = await p.run("build --force");
    expect(outcomes).toEqual({ a: "success", b: "success", c: "error" });
    expect(output).toContain("64 bytes");
    expect(await p.sql(`select * from ${p.schemas.dev}."${first}"`)).toEqual([[1]]);
  });
});
