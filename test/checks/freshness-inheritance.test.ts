// Which thresholds a source's table takes from its source and from dbt_project.yml.
import { expect, test } from "vitest";
import { project } from "../support/project.ts";

const DAY = { count: 1, period: "day" };

test("a threshold that is empty or half given is inherited, and null turns it off", async () => {
  const tables = (own: Record<string, object | null>) =>
    Object.entries(own).map(([name, freshness]) => ({ name, identifier: "old", config: { freshness } }));
  const source = (name: string, config: object, own: Record<string, object | null>) => ({
    name,
    schema: "main",
    config: { loaded_at_field: "landed", ...config },
    tables: tables(own),
  });
  const sources = [
    source(
      "failing",
      { freshness: { error_after: DAY } },
      {
        empty: { warn_after: DAY, error_after: {} },
        half: { error_after: { count: 2 } },
        off: { warn_after: DAY, error_after: null },
      },
    ),
    source("warning", { freshness: { warn_after: DAY } }, { empty: { warn_after: {} }, off: null }),
    source("plain", {}, { empty: {}, own: { warn_after: DAY } }),
    source("unchecked", { freshness: null }, { empty: { error_after: {} } }),
  ];
  const p = project({
    config: { sources: { "+freshness": { error_after: DAY } } },
    files: { "models/s.yml": { sources } },
  });
  await p.sql("create table @old as select timestamp '2021-05-04 03:02:01' as landed");
  expect((await p.run("source freshness")).code).toBe(1);
  const { results } = JSON.parse(p.read("target/sources.json"));
  expect(Object.fromEntries(results.map((each) => [each.unique_id.replace("source.shop.", ""), each.status]))).toEqual({
    "failing.empty": "error",
    "failing.half": "error",
    "failing.off": "warn",
    "warning.empty": "warn",
    "plain.empty": "error",
    "plain.own": "warn",
  });
});
