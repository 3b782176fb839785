// `clean` removes only what can be rebuilt.
import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { type Files, project } from "../support/project.ts";

const source = (config: object) => ({
  "models/s.yml": { sources: [{ name: "raw", tables: [{ name: "x", config }] }] },
});

function cleaning(targets: string[], files: Files, config: object = {}) {
  const p = project({ config: { "clean-targets": targets, ...config }, files: { "profiles.yml": null, ...files } });
  return { ...p, has: (path: string) => existsSync(join(p.dir, path)) };
}

test.each<[string, Files, object?]>([
  ["a loader's file", source({ load: { file: "data/my x.csv" } })],
  ["a file named by a var", source({ load: { file: "{{ var('f') }}" } }), { vars: { f: "data/my x.csv" } }],
  ["a file named by a variable", source({ load: { file: "{{ env_var('INBOX') }}" } })],
  ["another target's file", source({ load: { file: "data/{{ target.name }} x.csv" } })],
  ["a loader's script", { ...source({ load: { script: "data/load.py" } }), "data/load.py": "" }],
  ["what a script reads", { ...source({ load: { script: "load.py" } }), "load.py": "open('data/my x.csv')" }],
  ["a folder that a script lists", { ...source({ load: { script: "load.py" } }), "load.py": "os.listdir('data')" }],
  ["a file of any kind", { ...source({ external_location: "read_csv('data/{name}.dat')" }), "data/x.dat": "" }],
  ["a table of several files", { "models/m.sql": "select * from delta_scan('data')" }],
  ["an external source", source({ external_location: "read_csv('data/**/my {name}.csv')" })],
  ["what a model reads", { "models/m.sql": "select 'a' from read_csv('data/*.csv')" }],
  ["a broken property file's input", { "models/s.yml": "a: [\n  file: data/y.csv", "data/y.csv": "" }],
  ["an external table's partitions", { "data/events/day=1/data_0.parquet": "" }],
  ["seeds", {}, { "seed-paths": ["{{ env_var('SEEDS', 'data') }}"] }],
  ["a local package", { "packages.yml": { packages: [{ local: "data/kit" }] } }],
])("a folder that holds %s is refused", async (_, files, config) => {
  const p = cleaning(["target", "data"], { "data/my x.csv": "id", "target/old": "", ...files }, config);
  const { code, output } = await p.run("clean", { INBOX: "data/my x.csv" });
  expect([code, output]).toEqual([2, expect.stringContaining("'data' holds")]);
  expect(["data/my x.csv", "target/old"].map(p.has)).toEqual([true, true]);
});

test("a folder of seeds within the seeds, or behind a link, is refused", async () => {
  const nested = cleaning(["seeds/old"], { "seeds/old/a.csv": "id" });
  expect((await nested.run("clean")).code).toBe(2);
  const linked = cleaning(["store"], { "store/x.csv": "id", ...source({ load: { file: "data/x.csv" } }) });
  symlinkSync(join(linked.dir, "store"), join(linked.dir, "data"), "junction");
  expect((await linked.run("clean")).code).toBe(2);
});

test("what a build writes is deleted, and so is a file that is named", async () => {
  const p = cleaning(["exports", "data", "data/x.csv", "models/__pycache__"], {
    ...source({ load: { file: "data/x.csv" } }),
    "models/a.yml": { assets: [{ name: "a", script: "a.py", output: "exports/a.csv" }] },
    "models/m.sql": "{{ config(materialized='external', location='exports/m.parquet') }} select 1",
    ...Object.fromEntries(
      ["exports/a.csv", "exports/m.parquet", "data/x.csv", "models/__pycache__/m.pyc"].map((path) => [path, ""]),
    ),
  });
  await p.ok("clean");
  expect(["exports", "data", "models/__pycache__"].map(p.has)).toEqual([false, false, false]);
});

test.each(["sqlite", "duckdb"])("target/ is cleaned around a %s database and a loader's file", async (engine) => {
  const p = project({
    engine,
    profile: { path: "target/db/shop" },
    files: {
      ...source({ load: { file: "target/x.csv" } }),
      "target/x.csv": "id\n1\n",
      "models/m.sql": "select 1 as n",
    },
  });
  await p.ok("build");
  expect((await p.ok("clean")).output).toMatch(/Kept target.db.shop, a database/);
  expect(existsSync(join(p.dir, "target/manifest.json"))).toBe(false);
  expect([await p.rows("m"), p.read("target/x.csv")]).toEqual([[[1]], "id\n1\n"]);
});
