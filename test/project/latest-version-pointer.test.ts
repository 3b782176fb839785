// `latest_version_pointer`: a view, named for a versioned model, of its latest version.
import { describe, expect, test } from "vitest";
import { usualEngines } from "../support/engines.ts";
import { project } from "../support/project.ts";

const versions = (latest: number, config: object = { latest_version_pointer: true }) => ({
  "models/shops.yml": {
    models: [
      {
        name: "shops",
        latest_version: latest,
        config: { materialized: "table", ...config },
        columns: [{ name: "n", data_tests: ["not_null"] }],
        versions: [{ v: 1 }, { v: 2 }],
      },
    ],
  },
});
const MODELS = { "models/shops_v1.sql": "select 1 as n", "models/shops_v2.sql": "select 2 as n" };
const NULL = "select cast(null as integer) as n";

describe.each(usualEngines)("on %s", (engine) => {
  test("it follows the latest version, is never ahead of it, and is made again when dropped", async () => {
    const p = project({ engine, files: { ...MODELS, ...versions(1) } });
    await p.ok("build -s shops.v2");
    expect(await p.contents(["shops"])).toEqual({ shops: null });
    expect(Object.keys((await p.ok("run")).outcomes).sort()).toEqual(["shops.v1", "shops.v2"]);
    expect(await p.rows("shops")).toEqual([[1]]);
    expect((await p.ok("run")).ran).toEqual([]);
    expect(p.read("target/manifest.json")).not.toContain("__latest_version_pointer");

    p.write({ ...versions(2, { latest_version_pointer: true, on_error: "continue" }), "models/shops_v2.sql": NULL });
    expect((await p.run("build")).outcomes).toMatchObject({ "shops.v2": "WITHHELD" });
    p.write({ "models/shops_v2.sql": "select nothing" });
    expect((await p.run("build")).outcomes).toMatchObject({ "shops.v2": "error" });
    expect(await p.rows("shops")).toEqual([[1]]);

    p.write({ "models/shops_v2.sql": "select 2 as n", "models/broken.sql": "select nothing" });
    expect((await p.run("build --atomic")).code).toBe(1);
    expect(await p.rows("shops")).toEqual([[1]]);
    p.write({ "models/broken.sql": null });
    await p.ok("build");
    expect(await p.rows("shops")).toEqual([[2]]);
    p.write({ "models/shops_v2.sql": "select 2 as n, 3 as m" });
    await p.ok("build --atomic");
    expect(await p.rows("shops")).toEqual([[2, 3]]);

    await p.sql("drop view @shops");
    expect((await p.ok("plan")).output).toMatch(/view +shops \(latest version pointer\)/);
    expect((await p.ok("build")).ran).toEqual(["shops.v2"]);
    await p.ok("prune --yes");
    expect(await p.rows("shops")).toEqual([[2, 3]]);
    p.write(versions(2, {}));
    await p.ok("prune --yes");
    expect(await p.contents(["shops", "shops_v2"])).toEqual({ shops: null, shops_v2: [[2, 3]] });
  });

  test("it replaces the model's old table only if a build would give that back", async () => {
    const old = (materialized: string) => `{{ config(materialized='${materialized}') }} select 7 as n`;
    const p = project({ engine, files: { "models/shops.sql": old("incremental"), "models/plain.sql": old("table") } });
    await p.sql("create table @foreign as select 8 as n");
    await p.ok("build");
    p.write({ "models/shops.sql": null, "models/plain.sql": null, ...MODELS });
    for (const [alias, rows] of [
      ["foreign", [[8]]],
      ["shops", [[7]]],
    ] as const) {
      p.write(versions(2, { latest_version_pointer: { enabled: true, alias } }));
      expect(await p.run("build --full-refresh")).toMatchObject({
        code: 1,
        outcomes: { "shops.v1": "success", "shops.v2": "error" },
        output: expect.stringMatching(/pointer was not made: .* may hold history/),
      });
      expect(await p.rows(alias)).toEqual(rows);
    }
    p.write(versions(2, { latest_version_pointer: { enabled: true, alias: "plain" } }));
    await p.ok("retry");
    expect(await p.rows("plain")).toEqual([[2]]);
  });
});

test("the project's flag, folders and naming macro decide on it, and a name that is taken is refused", async () => {
  const naming = (text: string) => ({
    "macros/naming.sql": `{% macro generate_latest_version_pointer_alias(custom, node) %}${text}{% endmacro %}`,
  });
  const config = {
    ...{ name: "shop", profile: "shop", flags: { latest_version_pointer_enabled_by_default: true } },
    models: { "+latest_version_pointer": { alias: "stores" } },
  };
  const p = project({ config, files: { ...MODELS, ...versions(2, { latest_version_pointer: false }) } });
  await p.ok("run");
  expect(await p.contents(["stores"])).toEqual({ stores: null });
  p.write({ ...versions(2, {}), ...naming("{{ custom }}_{{ node.name }}") });
  await p.ok("run --empty");
  await p.ok("run");
  expect(await p.rows("stores_shops")).toEqual([[2]]);
  p.write(naming("SHOPS_V1"));
  expect(await p.run("run")).toMatchObject({
    code: 2,
    output: expect.stringMatching(/pointer of 'shops'.*'shops\.v1'/),
  });
  p.write({ ...naming(""), ...versions(2, {}) });
  expect((await p.run("run")).output).toContain("gives no name for 'shops.v2'");
  p.write(versions(2, { latest_version_pointer: { enable: true } }));
  expect((await p.run("run")).output).toMatch(/shops\.yml:\d+.*'latest_version_pointer' must be/);
});
