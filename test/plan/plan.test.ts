import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { usualEngines } from "../support/engines.ts";
import { project } from "../support/project.ts";
import { audits, planned, shop, table } from "../support/shop.ts";

describe.each(usualEngines)("plan on %s", (engine) => {
  test("it writes nothing, before the first build or after", async () => {
    const config = {
      "on-run-start":
        "create table {{ api.Relation.create(target.database, target.schema, 'started') }} as select 1 as n",
    };
    const p = project({ engine, files: shop, config });
    expect(planned((await p.ok("plan --output json")).stdout).totals).toBe("build: new");
    if (p.outputs.dev.path) expect(existsSync(p.outputs.dev.path)).toBe(false);
    await expect(p.rows("started")).rejects.toThrow();
    await expect(p.rows("_whorl_fingerprints")).rejects.toThrow();
  });

  test("it gives the reasons that the build then acts on", async () => {
    const p = project({ engine, files: { ...shop, "models/a.yml": audits({ orders: { id: ["unique"] } }) } });
    await p.ok(["build", "--vars", "{markup: 2}"]);
    const before = await p.rows("orders");
    const vars = ["--vars", "{markup: 3}"];
    expect(planned((await p.ok(["plan", "--output", "json", ...vars])).stdout)).toMatchObject({
      raw_orders: "skip: unchanged",
      aside: "skip: unchanged",
      orders: "build: var markup: 2 → 3",
      totals: "maybe: builds if orders changes",
    });
    const { stdout } = await p.ok(["plan", "-v", ...vars]);
    expect(stdout).toMatch(/^\s*- ?select id, customer, amount \* 2/m);
    expect(stdout).toMatch(/^\s*\+ ?select id, customer, amount \* 3/m);
    expect(stdout).toMatch(/create table/);
    expect(await p.rows("orders")).toEqual(before);
    expect((await p.ok(["build", ...vars])).output).toContain("var markup: 2 → 3");
  });

  test("a template that raises until its parent is built is no error", async () => {
    const needy = `{% set parent = ref('aside') %}
      {% if execute and not load_relation(parent) %}{{ exceptions.raise_compiler_error('not yet') }}{% endif %} select 1 as n`;
    const p = project({ engine, files: { ...shop, "models/needy.sql": needy } });
    expect(planned((await p.ok("plan --output json")).stdout).needy).toBe("build: new");
  });

  test("stale upstreams are named, and --include-stale-upstreams adds exactly those", async () => {
    const p = project({ engine, files: shop });
    await p.ok("build");
    p.write({
      "models/orders.sql": table("select id, 99 as customer, amount from {{ ref('stg_orders') }}"),
      "models/aside.sql": table("select 2 as one"),
    });
    const without = await p.ok("build -s totals");
    expect(without.output).toMatch(/Stale upstreams.*orders \(its SQL changed\)/);
    expect(without.outcomes).toEqual({ totals: "UNCHANGED" });
    expect((await p.ok("build -s totals --include-stale-upstreams")).outcomes).toEqual({
      orders: "success",
      totals: "success",
    });
    expect(await p.rows("totals")).toEqual([[99, 3]]);
  });
});
