// What dbt-duckdb adds to a project: attached databases, settings, and files as sources and as models.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project } from "../support/project.ts";

const audited = (name: string) => ({ models: [{ name, columns: [{ name: "id", data_tests: ["unique"] }] }] });

test("models are built in an attached database and read from one, and are skipped when nothing changed", async () => {
  const p = project({
    profile: { attach: [{ path: "lake.duckdb" }, { path: "marts.duckdb", alias: "gold" }] },
    files: {
      "models/s.yml": { sources: [{ name: "raw", database: "lake", schema: "main", tables: [{ name: "events" }] }] },
      "models/kept.sql": `{{ config(materialized='table', database='gold', schema='x') }} select * from {{ source('raw', 'events') }}`,
      "models/kept.yml": audited("kept"),
      "models/over.sql": "{{ config(database='gold') }} select * from {{ ref('base') }}",
      "models/over.yml": audited("over"),
      "models/base.sql": "{{ config(materialized='table') }} select id + 1 as id from {{ ref('kept') }}",
    },
  });
  await p.sql("create table lake.events as select 1 as id");
  await p.ok("build");
  expect(await p.sql("select * from gold.main_x.kept, gold.main.over")).toEqual([[1, 2]]);
  expect((await p.ok("build")).ran).toEqual([]);
  await p.sql("insert into lake.events values (5)");
  expect((await p.ok("build")).ran).toEqual(expect.arrayContaining(["kept", "base"]));
  await p.sql("insert into lake.events values (5)");
  expect((await p.run("build")).outcomes.kept).toBe("WITHHELD");
  expect(await p.sql("select * from gold.main.over order by 1")).toEqual([[2], [6]]);
});

test("the profile's settings reach every session, and changing one that shapes rows rebuilds", async () => {
  const model = "{{ config(materialized='table') }} select hour(timestamptz '2025-01-01 00:00:00+00') as h";
  const p = project({
    profile: { threads: 2, settings: { TimeZone: "{{ env_var('ZONE') }}" } },
    files: { "models/a.sql": model, "models/b.sql": model },
  });
  const hours = async (ZONE: string) => {
    await p.ok("build", { ZONE });
    p.outputs.dev.settings = {};
    return p.sql("select h from a union all select h from b");
  };
  expect(await hours("Asia/Tokyo")).toEqual([[9], [9]]);
  expect(await hours("Europe/Paris")).toEqual([[1], [1]]);
});

test("quotes in the profile are taken off where dbt-duckdb writes a value as it is, and kept elsewhere", async () => {
  const options = { storage_version: "'v1.2.0'", type: '"duckdb"' };
  const headers = "map {'a': 'b'}";
  const p = project({
    profile: {
      attach: [{ path: "side.duckdb", alias: '"my-side"', options }],
      secrets: [
        { type: "'http'", name: '"my-site"', provider: "'config'", http_proxy: "'x'", extra_http_headers: headers },
      ],
      settings: { http_proxy_username: "'o'neil'" },
    },
    files: {
      "models/seen.sql": `{{ config(materialized='table', database='my-side') }}
        select name, secret_string, current_setting('http_proxy_username') as setting,
          (select tags.storage_version from duckdb_databases() where database_name = 'my-side') as version
        from duckdb_secrets()`,
    },
  });
  await p.ok("build");
  expect(await p.sql('from "my-side".seen')).toEqual([
    ["my-site", expect.stringMatching(/extra_http_headers=\{a=b\}.*http_proxy='x'/), "'o'neil'", "v1.2.0+"],
  ]);
});

test("templates are told which databases are DuckLakes, and a lake's partitioned_by is refused by name", async () => {
  const marked = "{{ env_var('LAKE') | as_bool }}";
  const p = project({
    profile: { attach: [{ path: "lake.duckdb", is_ducklake: marked }] },
    files: {
      "models/parts.sql": "{{ config(materialized='table', database='lake', partitioned_by='n') }} select 1 as n",
      "models/told.sql": `{{ config(materialized='table') }}
        select {{ adapter.is_ducklake(this.incorporate(path={'database': 'lake'})) }} as lake, {{ adapter.is_ducklake(this) }} as own,
          {{ adapter.is_motherduck() }} as hosted`,
    },
  });
  const { outcomes, output } = await p.run("build", { LAKE: "True" });
  expect(outcomes).toEqual({ parts: "error", told: "success" });
  expect(output).toContain("cannot apply `partitioned_by` to a table of the DuckLake lake");
  expect(await p.rows("told")).toEqual([[true, false, false]]);
  await p.ok("build", { LAKE: "False" });
  expect(await p.rows("told")).toEqual([[false, false, false]]);
});

test("external_location sources are read and audited, and a changed file is never missed", async () => {
  const tables = [
    { name: "pets", columns: [{ name: "id", data_tests: ["unique"] }] },
    { name: "toys", config: { external_location: "read_json('data/{identifier}.json')" }, identifier: "it" },
  ];
  const p = project({
    files: {
      "data/pets.csv": "id\n1\n",
      "data/it.json": '[{"n": 7}]',
      "models/s.yml": { sources: [{ name: "files", meta: { external_location: "data/{name}.csv" }, tables }] },
      "models/t.sql": `{{ config(materialized='table') }}
        select id, n from {{ source('files', 'pets') }}, {{ source('files', 'toys') }}`,
    },
  });
  await p.ok("build");
  p.write({ "data/pets.csv": "id\n2\n" });
  await p.ok("build");
  expect(await p.rows("t")).toEqual([[2, 7]]);
  p.write({ "data/pets.csv": "id\n3\n3\n" });
  expect((await p.run("build")).outcomes).toEqual({ source_unique_files_pets_id: "fail", t: "skipped" });
});

test("an external model writes its file only once its audits pass, and is read through a view", async () => {
  const model = (rows: string) =>
    `{{ config(materialized='external', location="out/{{ target.name }}/it's.csv", delimiter='|') }}
    select * from (values ${rows}) as t(id, tree)`;
  const p = project({
    files: {
      "models/trees.sql": model("(1, 'ash')"),
      "models/trees.yml": audited("trees"),
      "models/copied.sql": "{{ config(materialized='table') }} select * from {{ ref('trees') }}",
    },
  });
  await p.ok("build");
  expect(p.read("out/dev/it's.csv")).toBe("id|tree\n1|ash\n");

  p.write({ "models/trees.sql": model("(2, 'oak'), (2, 'elm')") });
  expect((await p.run("build")).outcomes).toEqual({ trees: "WITHHELD", unique_trees_id: "fail", copied: "skipped" });
  expect(await p.rows("trees")).toEqual([[1, "ash"]]);

  p.write({ "models/trees.sql": model("(3, 'yew')") });
  await p.ok("build");
  p.write({ out: null });
  await p.ok("build");
  expect([await p.rows("trees"), await p.rows("copied")]).toEqual([[[3, "yew"]], [[3, "yew"]]]);
  expect(await p.sql("select table_name from duckdb_tables() where table_name like '%stage%'")).toEqual([]);
});

test("external models default to Parquet under external_root, and may be JSON, partitioned or empty", async () => {
  const rows = "select * from (values (1, 'a'), (2, 'b')) as t(id, part)";
  const external = (config: string, sql = rows) => `{{ config(materialized='external', ${config}) }} ${sql}`;
  const p = project({
    profile: { external_root: "lake" },
    files: {
      "models/plain.sql": external(""),
      "models/lines.sql": external("format='json'"),
      "models/split.sql": external("options={'partition_by': 'part', 'overwrite': true, 'codec': 'zstd'}"),
      "models/none.sql": external("format='csv'", `${rows} where false`),
      "models/odd.sql": external("format='xlsx'"),
    },
  });
  expect((await p.run("run")).results.odd.message).toContain("must be one of csv, parquet, json");
  await p.ok("run --exclude odd");
  for (const name of ["plain", "lines", "split"]) expect((await p.rows(name)).join(" ")).toBe("1,a 2,b");
  for (const file of ["plain.parquet", "lines.json", "split/part=b"])
    expect(existsSync(join(p.dir, "lake", file))).toBe(true);
  expect(await p.sql("select count(*), typeof(max(id)) from none")).toEqual([[0, "INTEGER"]]);
});

test("in memory, register_upstream_external_models lets a later run read an earlier one's files", async () => {
  const p = project({
    profile: { path: ":memory:" },
    config: { "on-run-start": "{{ register_upstream_external_models() }}", models: { "+materialized": "external" } },
    files: {
      "models/a.sql": "{{ config(schema='x') }} select 1 as n",
      "models/b.sql": "{{ config(location='b.csv') }} select n + 1 as n from {{ ref('a') }}",
    },
  });
  await p.ok("run --select a");
  await p.ok("run --select b");
  expect(p.read("b.csv")).toBe("n\n2\n");
});

test("on another engine, an external model is refused by name and stops nothing else", async () => {
  const files = { "models/a.sql": "{{ config(materialized='external') }} select 1", "models/b.sql": "select 1" };
  const { outcomes, output } = await project({ engine: "sqlite", files }).run("build");
  expect(outcomes).toEqual({ a: "error", b: "success" });
  expect(output).toMatch(/models\/a\.sql[\s\S]*cannot write a model to a file, as 'external' asks/);
});
