// What nodes and runs cost, on the engines that bill.
import { createRequire } from "node:module";
import { describe, expect, test } from "vitest";
import { costText } from "../../packages/core/src/index.ts";
import { engines, isCloud, SLOW_SHARE } from "../support/engines.ts";
import { project } from "../support/project.ts";
import { audits, table } from "../support/shop.ts";

const { openProject } = createRequire(import.meta.url)("../../dist/library.cjs");

const files = {
  "seeds/raw.csv": "id\n1\n2\n",
  "models/orders.sql": table("select id from {{ ref('raw') }}"),
  "models/marked.sql": table("select id + {{ var('n', 0) }} as id from {{ ref('raw') }}"),
  "models/schema.yml": audits({ orders: { id: ["unique", "not_null"] } }),
};

test("an amount is printed in a unit that suits it", () => {
  const bytes = [0, 1023, 10 * 2 ** 20, 1.5 * 2 ** 40].map((amount) => costText({ unit: "bytes billed", amount }));
  expect(bytes).toEqual(["0 B billed", "1023 B billed", "10.0 MiB billed", "1.5 TiB billed"]);
  const seconds = [0.126, 4321.5].map((amount) => costText({ unit: "warehouse seconds", amount }));
  expect(seconds).toEqual(["0.13 warehouse seconds", "4,322 warehouse seconds"]);
});

describe.each(engines.filter((engine) => !isCloud(engine)))("%s", (engine) => {
  test("bills nothing, so no cost is shown or recorded", async () => {
    const p = project({ engine, files });
    const { output, results } = await p.ok("build");
    expect(output + JSON.stringify([results, await p.sql("select body from @_whorl_fingerprints")])).not.toMatch(
      /cost|billed|_seconds/,
    );
  });
});

describe.each(engines.filter(isCloud))("%s", SLOW_SHARE, (engine) => {
  const unit = engine === "bigquery" ? "bytes billed" : "warehouse seconds";
  const key = unit.replace(" ", "_");
  const SKIPPED = ["raw", "orders", "unique_orders_id", "not_null_orders_id"];
  const amounts = (results, field: string) => SKIPPED.map((name) => results[name].adapter_response[field]);
  const sum = (all: number[]) => all.reduce((a, b) => a + b);

  test("each node has its cost, an unchanged one that of its last run, and the total has whorl's own too", async () => {
    const p = project({ engine, files });
    const first = await p.ok("build");
    const spent = amounts(first.results, key);
    expect(Math.min(...spent.slice(1))).toBeGreaterThan(0);
    expect(first.stdout).toMatch(/table +orders +OK +[\d.]+s +2 rows +[\d.]+ (MiB billed|warehouse seconds)/);
    expect(first.stdout).toMatch(/unique \(id\) +PASS +[\d.]+s +[\d.]+ (MiB billed|warehouse seconds)/);
    expect(first.stdout).toMatch(/^This run cost [\d.]+ [\w ]+\.$/m);

    const second = await p.ok(["build", "--vars", "{n: 1}", "--log-format", "json"]);
    expect(second.ran).toEqual(["marked"]);
    expect(amounts(second.results, key)).toEqual([0, 0, 0, 0]);
    const lasts = amounts(second.results, `last_${key}`);
    expect(lasts).toEqual(spent);
    const events = second.stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const own = second.results.marked.adapter_response[key];
    expect(events.find(({ data }) => data.name === "marked").data[key]).toBe(own);
    const { data, info } = events.find((event) => event.info.name === "RunCost");
    expect(data[key]).toBeGreaterThan(own);
    expect(data[`unchanged_${key}`]).toBeCloseTo(sum(lasts), 2);
    expect(info.msg).toMatch(/The 4 unchanged nodes cost .* when they last ran\.$/);

    const shop = await openProject({ projectDir: p.dir });
    const { cost, nodes } = await shop.build().finally(shop.close);
    const outcome = (name: string) => nodes.find(({ node }) => node.name === name);
    expect(outcome("orders").lastCost).toEqual({ unit, amount: expect.closeTo(spent[1], 2) });
    expect(cost).toMatchObject({ unit });
    expect(cost.amount).toBeGreaterThan(outcome("marked").cost.amount);
  });
});
