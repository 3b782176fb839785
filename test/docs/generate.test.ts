// `docs generate` and `docs serve`: the catalog, the page's data, and what is served.
import { chmodSync, existsSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { stored, usualEngines } from "../support/engines.ts";
import { project } from "../support/project.ts";

const catalogOf = (shop) => JSON.parse(shop.read("target/catalog.json"));
const siteOf = (shop) => JSON.parse(/<script id="site"[^>]*>(.*?)<\/script>/s.exec(shop.read("target/index.html"))[1]);
const entryOf = (shop, name: string) => siteOf(shop).entries.find((entry) => entry.name === name);

test.each(usualEngines)("on %s the catalog has what is built, with users' comments and no other", async (engine) => {
  const shop = project({
    engine,
    files: {
      "models/plain.sql": "{{ config(materialized='table') }} select id, name from {{ source('raw', 'people') }}",
      "models/told.sql":
        "{{ config(materialized='table', persist_docs={'relation': true, 'columns': true}) }} select 1 as b, 2 as a",
      "models/inline.sql": "{{ config(materialized='ephemeral') }} select id as n from {{ ref('plain') }}",
      "models/shown.sql": "select n + 1 as m from {{ ref('inline') }}",
      "models/unbuilt.sql": "select 1 as n",
      "models/schema.yml": {
        sources: [{ name: "raw", schema: "{{ target.schema }}", tables: [{ name: "people" }, { name: "absent" }] }],
        models: [
          {
            name: "told",
            description: "It's told.",
            columns: [{ name: "a", description: "The second." }, { name: "gone" }],
          },
        ],
      },
    },
  });
  await shop.sql("create table @people (id integer, name varchar)");
  await shop.ok("build --exclude unbuilt");
  const cased = (name: string) => stored(engine, name);
  const results = shop.read("target/run_results.json");
  await shop.ok("docs generate");
  const { metadata, nodes, sources, errors } = catalogOf(shop);
  expect([metadata.dbt_schema_version, errors]).toEqual(["https://schemas.getdbt.com/dbt/catalog/v1.json", null]);
  expect(Object.keys(nodes).sort()).toEqual(["model.shop.plain", "model.shop.shown", "model.shop.told"]);
  expect(Object.keys(sources)).toEqual(["source.shop.raw.people"]);
  expect(nodes["model.shop.plain"]).toMatchObject({
    metadata: { type: "BASE TABLE", schema: cased(shop.schemas.dev), name: cased("plain"), comment: null },
    columns: {
      [cased("id")]: { index: 1, type: expect.stringMatching(/^(int|number)/i), comment: null },
      [cased("name")]: { index: 2 },
    },
  });
  expect(nodes["model.shop.shown"].metadata).toMatchObject({ type: "VIEW", comment: null });
  const kept = (comment: string) => (engine === "sqlite" ? null : comment);
  expect(nodes["model.shop.told"]).toMatchObject({
    metadata: { comment: kept("It's told.") },
    columns: { [cased("b")]: { index: 1 }, [cased("a")]: { index: 2, comment: kept("The second.") } },
  });
  expect(entryOf(shop, "told").writes).toMatchObject([{ reason: "new" }]);
  expect(shop.read("target/index.html")).not.toContain("Built by whorl");
  expect(shop.read("target/run_results.json")).toBe(results);

  expect(entryOf(shop, "told").columns.map(({ name, missing }) => (missing ? `${name}?` : name))).toEqual([
    cased("b"),
    cased("a"),
    "gone?",
  ]);
  const { entries } = siteOf(shop);
  const trail = ([entry, at]: number[]): string[] => {
    const { name, from } = entries[entry].columns[at];
    return [`${entries[entry].name}.${name}`, ...from.flatMap(trail)];
  };
  expect(entryOf(shop, "shown").columns[0].from.flatMap(trail)).toEqual([
    `inline.${cased("n")}`,
    `plain.${cased("id")}`,
    `raw.people.${cased("id")}`,
  ]);
});

test("the flags narrow what is compiled and looked up; and SQL that cannot be rendered still leaves a page", async () => {
  const files = { "models/a.sql": "select {{ 1 + 1 }} as n", "models/b.sql": "select n from {{ ref('a') }}" };
  const shop = project({ engine: "sqlite", files });
  await shop.ok("docs generate --no-compile --empty-catalog --static");
  expect([catalogOf(shop).nodes, entryOf(shop, "a").compiled]).toEqual([{}, undefined]);
  expect(siteOf(shop).history).toBeUndefined();
  expect(shop.read("target/static_index.html")).toBe(shop.read("target/index.html"));
  expect(existsSync(join(shop.dir, "warehouse.sqlite"))).toBe(false);

  await shop.ok("build");
  await shop.ok("docs generate -s a");
  expect(Object.keys(catalogOf(shop).nodes)).toEqual(["model.shop.a"]);
  expect(entryOf(shop, "a").writes).toMatchObject([{ reason: "new" }]);
  expect([entryOf(shop, "a").compiled, entryOf(shop, "b").compiled]).toEqual(["select 2 as n", undefined]);

  shop.write({ "models/b.sql": "{% if execute %}{{ exceptions.raise_compiler_error('not today') }}{% endif %}" });
  expect(await shop.run("docs generate")).toMatchObject({ code: 2, stderr: expect.stringContaining("not today") });
  expect(entryOf(shop, "b").fault).toContain("not today");

  await shop.sql("drop view @a");
  expect((await shop.run("docs generate --no-compile")).code).toBe(1);
  expect(catalogOf(shop).errors).toEqual([expect.stringMatching(/"b" cannot be read/)]);
});

test("each node keeps its last decision across commands, target by target, and no secret is shown", async () => {
  const freshness = { loaded_at_field: "at", freshness: { error_after: { count: 1, period: "day" } } };
  const shop = project({
    engine: "sqlite",
    config: { models: { "+materialized": "table" } },
    files: {
      "models/a.sql": "select '{{ var('word', 'one') }}' as w",
      "models/b.sql": "select 1 as n",
      "models/schema.yml": {
        models: [{ name: "b", description: "Says open-sesame.", columns: [{ name: "n", data_tests: ["unique"] }] }],
        sources: [{ name: "raw", schema: "main", tables: [{ name: "old", config: freshness }] }],
      },
    },
  });
  const env = { DBT_ENV_SECRET_WORD: "open-sesame" };
  const vars = ["--vars", "{word: open-sesame}"];
  await shop.sql("create table @old as select '2020-01-01 00:00:00' as at");
  await shop.ok("build");
  await shop.ok("build -s b");
  await shop.ok(["run", "-s", "a", ...vars], env);
  await shop.ok("build -t prod");
  await shop.sql("insert into @b values (1)");
  await shop.run("test");
  await shop.run("source freshness");
  await shop.ok(["docs", "generate", ...vars], env);
  expect(entryOf(shop, "a")).toMatchObject({
    state: "built",
    decision: { command: "run", reasons: [expect.stringContaining("var word")] },
  });
  expect(entryOf(shop, "b")).toMatchObject({
    state: "failing",
    decision: { command: "build", reasons: ["unchanged"] },
  });
  expect(entryOf(shop, "raw.old")).toMatchObject({
    state: "failed",
    decision: { message: expect.stringMatching(/days ago/) },
  });
  const { build, entries } = siteOf(shop);
  expect(build.command).toMatch(/^whorl run -s a/);
  expect(build.results.map(({ entry }) => entries[entry].name)).toEqual(["a"]);
  expect(shop.read("target/index.html") + shop.read("target/whorl_runs.json")).not.toContain("open-sesame");

  shop.write({ "target/whorl_runs.json": '{"version": 1, "runs": [' });
  await shop.ok("docs generate");
  expect([entryOf(shop, "a").state, siteOf(shop).build]).toEqual(["none", undefined]);
});

test("serve gives the page and the two artifacts, to this machine's names only, until it is stopped", async () => {
  const opener = '#!/bin/sh\necho "$1" > "$0.new" && mv "$0.new" "$0.url"';
  const shop = project({ engine: "sqlite", files: { "models/a.sql": "select 1 as n", opener } });
  expect(await shop.run("docs serve")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("whorl docs generate"),
  });
  await shop.ok("docs generate");
  chmodSync(join(shop.dir, "opener"), 0o755);
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const serving = shop.run("docs serve --port 0 --browser", { BROWSER: join(shop.dir, "opener") }, stop.signal);
  const url = new URL(await vi.waitFor(() => shop.read("opener.url").trim(), 60_000));
  const status = (path: string, host = url.host) =>
    new Promise((done) => get(url, { path, headers: { host } }, (response) => done(response.resume().statusCode)));

  expect(url.hostname).toBe("127.0.0.1");
  expect(await (await fetch(url)).text()).toBe(shop.read("target/index.html"));
  const paths = ["/catalog.json?x=1", "/manifest.json", "/../profiles.yml", "/compiled/shop/models/a.sql"];
  expect(await Promise.all(paths.map((path) => status(path)))).toEqual([200, 200, 404, 404]);
  expect([await status("/", "localhost:80"), await status("/", "elsewhere.invalid")]).toEqual([200, 403]);
  expect(await shop.run(`docs serve --port ${url.port}`)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("in use"),
  });
  stop.abort();
  expect(await serving).toMatchObject({ code: 0, stdout: expect.stringContaining(url.href) });
});
