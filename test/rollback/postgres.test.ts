import { describe, expect, test } from "vitest";
import { model, scene } from "../engines/postgres-scene.ts";
import { engines } from "../support/engines.ts";

const MERGED = { materialized: "incremental", unique_key: "id", incremental_strategy: "merge" };

describe.runIf(engines.includes("postgres"))("on postgres", () => {
  test("only the builder reads what is kept, whatever is granted before or after", async () => {
    const { p, me, analyst, rebuild } = await scene("select 1 as id, 'secret' as word", MERGED);
    const schema = p.schemas.dev;
    await me(`alter default privileges in schema ${schema} grant select on tables to analyst, public`);
    await rebuild("select 1 as id, 'erased' as word");
    const [[kept]] = await me(
      `select tablename from pg_tables where schemaname = '${schema}' and tablename like '%undo%'`,
    );
    expect(await me(`select word from @${kept} order by 1`)).toEqual([["erased"], ["secret"]]);
    await expect(analyst(`select word from @${kept}`)).rejects.toThrow(/permission denied/);
    await me(`grant select on all tables in schema ${schema} to analyst`);
    expect(await analyst(`select word from @${kept}`)).toEqual([]);
  });

  test("a table keeps its keys, indexes, grants and others' views, also where another table refers to its rows", async () => {
    const { p, me, analyst, rebuild, attached } = await scene("select 1 as id, 10 as n", {
      ...MERGED,
      indexes: [{ columns: ["n"] }],
    });
    await me("alter table @t add primary key (id); grant select on @t to analyst");
    await analyst("create view @theirs as select n from @t");
    await rebuild("select 1 as id, 20 as n");
    const before = await attached();
    await p.ok("rollback --yes");
    expect([await attached(), await analyst("select n from @theirs")]).toEqual([before, [[10]]]);

    await me("create table @child (id integer references @t); insert into @child values (1)");
    await p.ok("rollback --yes");
    expect(await analyst("select n from @theirs")).toEqual([[20]]);
    await expect(me("insert into @child values (2)")).rejects.toThrow(/foreign key/);
  });

  test("a second builder of a schema can use the history that an upgrade makes", async () => {
    const { p, me, rebuild } = await scene("select 1 as id", MERGED, {
      "models/theirs.sql": model("select 1 as id", { ...MERGED, enabled: false }),
    });
    await me("drop table @_whorl_history; grant select, insert, delete on @_whorl_fingerprints to analyst");
    await rebuild("select 2 as id");
    p.write({ "models/theirs.sql": model("select 1 as id", MERGED) });
    p.write({ "profiles.yml": { shop: { target: "dev", outputs: { dev: { ...p.outputs.dev, user: "analyst" } } } } });
    expect((await p.ok("build -s theirs")).ran).toEqual(["theirs"]);
  });

  test("what a trigger has made of the new rows is undone, and it does not fire on the old", async () => {
    const { p, me, rebuild } = await scene("select 1 as id, 10 as n", MERGED);
    await me("create trigger spoil before insert on @t for each row execute function @spoil()");
    await rebuild("select 2 as id, 20 as n");
    expect(await me("select id from @t order by n")).toEqual([[1], [null]]);
    await p.ok("rollback --yes");
    expect(await me("select id, n from @t")).toEqual([[1, 10]]);
  });
});
