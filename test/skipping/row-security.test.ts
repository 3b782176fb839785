// PostgreSQL's row security: a table's version stands only for the rows that whorl's own role sees of it.
import { describe, expect, test } from "vitest";
import { engines } from "../support/engines.ts";
import { project } from "../support/project.ts";

const engine = "postgres";

/** whorl connects as `analyst`. The source `raw.src` belongs to the tests' usual role, which `admin` runs statements as. */
async function scene(query: string, setUp: string[], config = "") {
  const admin = project({ engine });
  const raw = admin.schemas.dev;
  const p = project({
    engine,
    profile: { user: "analyst" },
    files: {
      "models/raw.yml": { sources: [{ name: "raw", schema: raw, tables: [{ name: "src" }, { name: "shown" }] }] },
      "models/m.sql": `{{ config(materialized='table'${config}) }} ${query.replaceAll("@", `${raw}.`)}`,
    },
  });
  await admin.sql(
    "create table @src as select * from (values (1, 'a'), (2, 'b')) as v (n, tenant)",
    "alter table @src enable row level security",
    ...setUp,
    `grant usage on schema ${raw} to analyst; grant select on all tables in schema ${raw} to analyst`,
  );
  const built = async () => (await p.ok("build")) && (await p.rows("m")).flat();
  const isSkipped = async () => (await p.ok("build")).ran.length === 0;
  return { p, admin, built, isSkipped };
}

/** Pads the table past the size up to which its rows are hashed. All were written by one transaction. */
const LARGE = [
  "alter table @src add pad text",
  "insert into @src select 0, 'none', repeat('x', 1000) from generate_series(1, 40000)",
];

describe.runIf(engines.includes(engine))("on postgres", () => {
  test.each([
    ["another role's view", "select n from @shown", "create view @shown as select n from @src"],
    [
      "a security definer function",
      "select unnest(@all_of()) as n",
      "create function @all_of() returns int[] language plpgsql immutable security definer as 'begin return array(select n from @src order by 1); end'",
    ],
  ])("rows that only %s shows", async (_name, query, definition) => {
    const { p, admin, built } = await scene(query, [definition]);
    expect(await built()).toEqual([1, 2]);
    await admin.sql("update @src set n = 3 where n = 2");
    expect(await built()).toEqual([1, 3]);
    expect((await p.ok("plan")).output).toContain("row security");
  });

  test("a view that reads with its reader's rights is skipped, and follows the policy", async () => {
    const { admin, built, isSkipped } = await scene("select n from @shown", [
      "create policy own on @src using (tenant = 'a' and current_user = 'analyst')",
      "create view @shown with (security_invoker) as select n from @src",
    ]);
    expect(await built()).toEqual([1]);
    await admin.sql("create policy others on @src to whorl using (true)");
    expect(await isSkipped()).toBe(true);
    await admin.sql("alter policy own on @src using (tenant = 'b')");
    expect(await built()).toEqual([2]);
  });

  test("a large table follows its policy's text, roles, tables and functions", async () => {
    const wanted = (tenant: string) =>
      `create or replace function @wanted() returns text language sql stable as $$ select '${tenant}' $$`;
    const { admin, built, isSkipped } = await scene("select n from @src", [
      ...LARGE,
      ...["create table @tenants as select 'a' as name", wanted("a")],
      "create policy own on @src using (tenant in (select name from @tenants))",
    ]);
    expect(await built()).toEqual([1]);
    expect(await isSkipped()).toBe(true);
    await admin.sql("update @tenants set name = 'b'");
    expect(await built()).toEqual([2]);
    await admin.sql("alter policy own on @src using (tenant = @wanted())");
    expect(await built()).toEqual([1]);
    await admin.sql(wanted("b"));
    expect(await built()).toEqual([2]);
    await admin.sql("alter policy own on @src to whorl; create policy next on @src to analyst using (n = 1)");
    expect(await built()).toEqual([1]);
  });

  test("a large table follows the roles that its reader is a member of", async () => {
    const { admin, built } = await scene("select n from @src", LARGE);
    const [first, second] = ["first", "second"].map((name) => `${admin.schemas.dev}_${name}`);
    await admin.sql(
      `create role ${first}; create policy one on @src to ${first} using (n = 1); grant ${first} to analyst`,
      `create role ${second}; create policy two on @src to ${second} using (n = 2)`,
    );
    expect(await built()).toEqual([1]);
    await admin.sql(`revoke ${first} from analyst; grant ${second} to analyst`);
    expect(await built()).toEqual([2]);
  });

  test("a large table follows a setting that its policy reads, and state does not keep it", async () => {
    const { p, built } = await scene("select n from @src", [
      ...LARGE,
      "create policy own on @src using (tenant = left(current_setting('app.tenant', true), 1))",
    ]);
    const viaHook = (tenant: string) =>
      p.write({ "dbt_project.yml": { name: "shop", profile: "shop", "on-run-start": `set app.tenant = '${tenant}'` } });
    viaHook("a_private");
    expect(await built()).toEqual([1]);
    expect((await p.ok("build")).outcomes.m).toBe("UNCHANGED");
    viaHook("b_private");
    expect(await built()).toEqual([2]);
    expect(JSON.stringify(await p.sql("select body from @_whorl_fingerprints"))).not.toContain("_private");
  });

  test("rows that only a pre-hook's setting shows", async () => {
    const policy = "create policy own on @src using (tenant = current_setting('app.tenant', true))";
    const { admin, built } = await scene("select n from @src", [policy], `, pre_hook="set local app.tenant = 'b'"`);
    expect(await built()).toEqual([2]);
    await admin.sql("update @src set n = 3 where n = 2");
    expect(await built()).toEqual([3]);
  });

  test("the policies of a table that whorl built count once they are forced on its owner", async () => {
    const p = project({
      engine,
      files: {
        "models/built.sql": "{{ config(materialized='table') }} select generate_series(1, 2) as n",
        "models/reader.sql": "{{ config(materialized='table') }} select n from {{ ref('built') }}",
      },
    });
    await p.ok("build");
    await p.sql("alter table @built enable row level security; create policy one on @built using (n = 1)");
    expect((await p.ok("build")).ran).toEqual([]);
    await p.sql("alter table @built force row level security");
    await p.ok("build -s reader");
    expect(await p.rows("reader")).toEqual([[1]]);
  });
});
