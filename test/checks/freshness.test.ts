import { expect, test } from "vitest";
import { usualEngines } from "../support/engines.ts";
import { project } from "../support/project.ts";

const hoursAgo = (hours: number) => new Date(Date.now() - hours * 3_600_000).toISOString();

test.each(usualEngines)("a source's age is held to its thresholds on %s", async (engine) => {
  const freshness = { warn_after: { count: 2, period: "hour" }, error_after: { count: 1, period: "day" } };
  const table = (name: string, filter: string | undefined, config: object = { loaded_at_field: "seen" }) => ({
    name,
    identifier: "events",
    config: { freshness: { ...freshness, filter }, ...config },
  });
  const tables = [
    { name: "events", config: { load: { file: "events.csv" } } },
    table("fresh", undefined),
    table("aging", "id > 1"),
    table("stale", "id > 2"),
    table("empty", "id > 3"),
    table("queried", undefined, { loaded_at_query: "select min(seen) from {{ this }};" }),
    table("mistaken", undefined, { loaded_at_field: "id" }),
    table("exempt", undefined, { loaded_at_field: "seen", freshness: null }),
  ];
  const p = project({
    engine,
    files: {
      "events.csv": `id,seen\n1,${hoursAgo(1)}\n2,${hoursAgo(3.5)}\n3,${hoursAgo(25)}\n`,
      "models/sources.yml": { sources: [{ name: "raw", schema: "{{ target.schema }}", tables }] },
    },
  });
  await p.ok("load");
  const { code, output } = await p.run("source freshness");
  const { results } = JSON.parse(p.read("target/sources.json"));
  expect(code).toBe(1);
  expect(Object.fromEntries(results.map(({ unique_id, status }) => [unique_id.split(".")[3], status]))).toEqual({
    fresh: "pass",
    aging: "warn",
    stale: "error",
    empty: "error",
    queried: "error",
    mistaken: "runtime error",
  });
  expect(output).toMatch(/raw\.aging +WARN +loaded 3 hours ago/);
  expect(output).toContain("must be a timestamp");
  expect((await p.run("source freshness -s source:raw.fresh source:raw.aging")).code).toBe(0);
});

test("--defer-sources-to checks the other target's copy of a managed source", async () => {
  const freshness = { error_after: { count: 1, period: "day" } };
  const tables = [{ name: "events", config: { load: { file: "events.csv" }, loaded_at_field: "seen", freshness } }];
  const files = {
    "events.csv": `seen\n${hoursAgo(1)}\n`,
    "models/sources.yml": { sources: [{ name: "raw", tables }] },
  };
  const p = project({ engine: "sqlite", files });
  await p.ok("load -t prod");
  expect((await p.run("source freshness")).code).toBe(1);
  expect((await p.ok("source freshness --defer-sources-to prod")).stdout).toMatch(/raw\.events +PASS/);
});
