// dbt's recorded answers for the functions that it adds to Jinja, rendered in a real project.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { project } from "../support/project.ts";

const cases = readFileSync(new URL("data/jinja.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line))
  .filter(({ name }) => name.startsWith("context/"));

test("templates give dbt's text", async () => {
  const good = cases.filter(({ error }) => !error);
  const files = Object.fromEntries(good.map(({ name, template }) => [`analyses/${name}.sql`, `<${template}>`]));
  const shop = project({ engine: "sqlite", files });
  await shop.ok("compile");
  const found = good.map(({ name }) => [name, shop.read(`target/compiled/shop/analyses/${name}.sql`)]);
  expect(found).toEqual(good.map((each) => [each.name, `<${each.expect}>`]));
  expect(found.length).toBeGreaterThan(10);
});

test.each(cases.filter(({ error }) => error))("$name fails, at its file and line", async ({ template }) => {
  const shop = project({ engine: "sqlite", files: { "analyses/case.sql": `select 1\n${template}` } });
  const { code, output } = await shop.run("compile");
  expect(code).not.toBe(0);
  expect(output).toContain("analyses/case.sql:2");
});
