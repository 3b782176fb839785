// A plan names a view where the build then fails on it, and nowhere else.
import { describe, expect, test } from "vitest";
import { model, scene } from "../engines/postgres-scene.ts";
import { engines } from "../support/engines.ts";
import { planned, reported } from "./effects-support.ts";

const BOTH = "select 1 as id, 2 as n";
const SYNCED = { materialized: "incremental", on_schema_change: "sync_all_columns" };
const VIEW = { materialized: "view" };

describe.skipIf(!engines.includes("postgres"))("on postgres", () => {
  test.each([
    ["a table that loses a column which it reads", {}, "select 1 as id", {}, "t", true],
    ["a table that loses another column", {}, "select 2 as n, 3 as more", {}, "t", false],
    ["an incremental model that retypes it", SYNCED, "select 1 as id, 2.5 as n", SYNCED, "t", true],
    ["a table that becomes a view", {}, BOTH, VIEW, "t", true],
    ["a view that loses any column", VIEW, "select 2 as n", VIEW, "t", true],
    ["a view that gains one", VIEW, `${BOTH}, 3 as more`, VIEW, "t", false],
    ["a table that retypes it beneath our own view", {}, "select 1 as id, 2.5 as n", {}, "ours", true],
  ])("%s", async (_name, before, sql, after, read, isBlocked) => {
    const { p, me, analyst } = await scene(BOTH, before);
    if (read === "ours") await me("create view @ours as select * from @t");
    await analyst(`create view @theirs as select n from @${read}`);
    p.write({ "models/t.sql": model(sql, after) });
    const blockers = ({ t = [] }: Awaited<ReturnType<typeof planned>>) =>
      t.filter(({ kind }) => kind === "blocked_by_view");
    const expected = isBlocked ? [{ view: `${p.schemas.dev}.theirs`, owner: "analyst" }] : [];
    expect(blockers(await planned(p))).toMatchObject(expected);
    const built = await p.run("build");
    expect([built.code, blockers(reported(built))]).toMatchObject([Number(isBlocked), expected]);
    expect(await p.sql("select n from @t")).toEqual([[2]]);
  });

  test("a view of the builder's own blocks it too, unless it can be made again", async () => {
    const view = (list: string) => model(`select ${list} from {{ ref('t') }}`, VIEW);
    const hooked = { post_hook: "create view {{ this.schema }}.hooked as select * from {{ this }}" };
    const { p, me } = await scene(BOTH, hooked, { "models/star.sql": view("*"), "models/named.sql": view("n") });
    await me("create view @ours as select n from @t; create view @above as select n + 1 as m from @star");
    const blockers = async (sql: string, ...args: string[]) => {
      p.write({ "models/t.sql": model(sql, hooked) });
      return (await planned(p, ...args)).t?.map(({ view }) => String(view).split(".")[1]).sort();
    };
    expect(await blockers("select 1 as id, 2.5 as n")).toBeUndefined();
    expect(await blockers("select 1 as id, 'two'::text as n")).toEqual(["above"]);
    expect(await blockers("select 1 as id", "-s", "t")).toEqual(["above", "named", "ours"]);
    p.write({ "models/named.sql": view("id") });
    await me("drop view @above");
    expect(await blockers("select 1 as id")).toEqual(["ours"]);
    expect(reported(await p.run("build")).t).toMatchObject([{ view: `${p.schemas.dev}.ours`, columns: ["n"] }]);
    await me("drop view @ours");
    await p.ok("build");
  });
});
