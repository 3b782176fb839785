import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { usualEngines } from "../support/engines.ts";
import { project } from "../support/project.ts";
import { audits, shop, table } from "../support/shop.ts";

describe.each(usualEngines)("changes to the project on %s", (engine) => {
  test("nothing is rebuilt for comments, layout, line ends, descriptions, tags or a deleted target folder", async () => {
    const p = project({ engine, files: { ...shop, "models/a.yml": audits({ orders: { id: ["unique"] } }) } });
    await p.ok("build");
    const second = await p.ok("build");
    expect(new Set(Object.values(second.outcomes))).toEqual(new Set(["UNCHANGED"]));
    expect(second.results.orders.status).toBe("success");
    expect(second.results.unique_orders_id.status).toBe("pass");

    const properties = audits({ orders: { id: ["unique"] } });
    Object.assign(properties.models[0], { description: "All orders", config: { tags: ["daily"] } });
    p.write({
      "models/totals.sql": table(
        "-- by customer\r\nselect\r\n  customer, count(*)  as orders /* all */\r\nfrom {{ ref('orders') }}\r\ngroup by customer\r\n",
      ),
      "seeds/raw_orders.csv": (shop["seeds/raw_orders.csv"] as string).replaceAll("\n", "\r\n"),
      "models/a.yml": properties,
      target: null,
    });
    expect((await p.ok("build")).ran).toEqual([]);
    expect((await p.ok("build --force")).ran).toHaveLength(6);
    expect((await p.ok("build --full-refresh")).ran).toHaveLength(6);
  });

  test("a moved checkout rebuilds nothing", async () => {
    const p = project({ engine, files: shop });
    await p.ok("build");
    for (const name of ["dbt_project.yml", "models", "seeds", "target"]) {
      cpSync(join(p.dir, name), join(p.dir, "moved", name), { recursive: true });
      if (name !== "target") rmSync(join(p.dir, name), { recursive: true });
    }
    await p.ok(["build", "--project-dir", "moved", "--profiles-dir", p.dir]);
    const { results } = JSON.parse(p.read("moved/target/run_results.json"));
    expect(results.map((result) => result.adapter_response.code)).toEqual(Array(5).fill("UNCHANGED"));
  });

  test("a var, an env var and a macro rebuild exactly their readers, and equal rows stop the spread", async () => {
    const files = {
      ...shop,
      "models/from_env.sql": table("select {{ env_var('LEVEL', '1') }} as n"),
      "models/from_macro.sql": table("select {{ apply(inner) }} as n"),
      "models/on_totals.sql": table("select * from {{ ref('totals') }}"),
      "macros/apply.sql": "{% macro apply(f) %}{{ f() }}{% endmacro %}",
      "macros/inner.sql": "{% macro inner() %}1{% endmacro %}",
    };
    const p = project({ engine, files });
    await p.ok("build");

    const marked = await p.ok(["build", "--vars", "{markup: 3}"]);
    expect(marked.ran.filter((name) => engine !== "trino" || name !== "on_totals")).toEqual(["orders", "totals"]);
    expect(marked.output).toMatch(/var markup: .*1.* → 3|var markup: unset → 3/);
    expect((await p.rows("orders")).map((row) => row[2])).toEqual([15, 21, 27]);
    await p.ok("build");

    expect((await p.ok("build", { LEVEL: "2" })).ran).toEqual(["from_env"]);
    p.write({ "macros/inner.sql": "{% macro inner() %}2{% endmacro %}" });
    const edited = await p.ok("build", { LEVEL: "2" });
    expect(edited.ran).toEqual(["from_macro"]);
    expect(edited.output).toContain("macro inner changed");
    expect([await p.rows("from_env"), await p.rows("from_macro")]).toEqual([[[2]], [[2]]]);
  });

  test("white space inside a string is a change", async () => {
    const p = project({ engine, files: { "models/m.sql": table("select 'a  b -- c' as s") } });
    await p.ok("build");
    p.write({ "models/m.sql": table("select 'a b -- c' as s") });
    await p.ok("build");
    expect(await p.rows("m")).toEqual([["a b -- c"]]);
  });

  test("a new or changed audit runs on the published table, without a rebuild", async () => {
    const p = project({ engine, files: shop });
    await p.ok("build");
    p.write({ "tests/positive.sql": "select * from {{ ref('orders') }} where amount < 0" });
    expect((await p.ok("build")).ran).toEqual(["positive"]);
    p.write({ "tests/positive.sql": "select * from {{ ref('orders') }} where amount > 0" });
    for (const _ of [1, 2])
      expect((await p.run("build")).outcomes).toMatchObject({ orders: "UNCHANGED", positive: "fail" });
  });

  test("a `select *` view shows a column that its parent gains", async () => {
    const files = {
      "models/parent.sql": table("select 1 as a"),
      "models/child.sql": "select * from {{ ref('parent') }}",
      "models/grandchild.sql": table("select * from {{ ref('child') }}"),
    };
    const p = project({ engine, files });
    await p.ok("build");
    p.write({ "models/parent.sql": table("select 1 as a, 2 as b") });
    await p.ok("build");
    expect([await p.rows("child"), await p.rows("grandchild")]).toEqual([[[1, 2]], [[1, 2]]]);
  });

  test("an edit to an ephemeral model rebuilds its readers", async () => {
    const ephemeral = (n: number) => `{{ config(materialized='ephemeral') }} select ${n} as n`;
    const p = project({
      engine,
      files: { "models/e.sql": ephemeral(1), "models/m.sql": table("select * from {{ ref('e') }}") },
    });
    await p.ok("build");
    p.write({ "models/e.sql": ephemeral(2) });
    expect((await p.ok("build")).output).toContain("e changed");
    expect(await p.rows("m")).toEqual([[2]]);
  });

  test("a branch switch and back, and a change between table and view, give each version's rows", async () => {
    const p = project({ engine, files: {} });
    for (const [n, text] of [
      [1, table("select 1 as n")],
      [2, table("select 2 as n")],
      [1, table("select 1 as n")],
      [1, "select 1 as n"],
      [1, table("select 1 as n")],
    ]) {
      p.write({ "models/m.sql": text as string });
      expect((await p.ok("build")).ran).toEqual(["m"]);
      expect(await p.rows("m")).toEqual([[n]]);
    }
  });

  test("skip_unchanged: false builds every time, and --empty is never taken for a build", async () => {
    const p = project({
      engine,
      files: { ...shop, "models/aside.sql": table("select 1 as one", "skip_unchanged=false") },
    });
    await p.ok("build");
    expect((await p.ok("build")).ran).toEqual(["aside"]);
    await p.ok("run --empty");
    expect(await p.rows("totals")).toEqual([]);
    await p.ok("build");
    expect(await p.rows("totals")).toHaveLength(2);
  });
});
