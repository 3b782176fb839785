// A secret that is spelt like a name, a status or a digit changes nothing that a program reads.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { usualEngines } from "../support/engines.ts";
import { project } from "../support/project.ts";
import { audits, table } from "../support/shop.ts";

const WORDS = ["prod", "1", "a", "e", "0", "pass", "success", "table", "model", "warehouse", "postgres", "5432", "id"];
const ENV = Object.fromEntries(WORDS.map((word, at) => [`DBT_ENV_SECRET_${at}`, word]));
const FILES = {
  "models/a.sql": table("select 1 as id, 'product' as kind"),
  "models/v.sql": "select * from {{ ref('a') }}",
  "models/b.sql": table("select id from {{ ref('v') }}"),
  "models/a.yml": audits({ a: { id: ["unique"] } }),
};

describe.each(usualEngines)("%s", (engine) => {
  test("builds skip, --defer reads prod, and nothing looks modified", async () => {
    const p = project({ engine, files: FILES });
    await p.ok("build -t prod", ENV);
    cpSync(join(p.dir, "target"), join(p.dir, "saved"), { recursive: true });
    expect((await p.ok("build -t prod --no-cache", ENV)).ran).toEqual([]);
    for (const against of ["--state saved", "--defer-to prod"])
      for (const env of [ENV, {}]) expect((await p.ok(`ls -s state:modified ${against}`, env)).stdout).toBe("");
    await p.ok("build -s b --defer --state saved", ENV);
    expect(await p.rows("b")).toEqual([[1]]);
  });

  test("a loader's cursor, an appended file and a cursor model's windows are read back whole", async () => {
    const tables = [
      { name: "keys", config: { load: { script: "keys.js", strategy: "append", cursor: "k" } } },
      { name: "lines", config: { load: { file: "lines.csv", strategy: "append" } } },
    ];
    const files = {
      "keys.js":
        "export default ({ cursor }) => ['A5431', 'A5432', 'A5433'].filter((k) => k > (cursor ?? '')).slice(0, 2).map((k) => ({ k }));",
      "lines.csv": "id\n1\n2\n",
      "models/s.yml": { sources: [{ name: "raw", schema: "{{ target.schema }}", tables }] },
      "models/w.sql": `{{ config(materialized='incremental', cursor='id', cursor_type='integer', unique_key='id', replay_on_change='full') }}
        select id from {{ source('raw', 'lines') }}`,
    };
    const p = project({ engine, files });
    for (const command of ["load", "load --force", "run"]) await p.ok(command, ENV);
    expect([await p.rows("keys"), await p.rows("lines")]).toEqual([
      [["A5431"], ["A5432"], ["A5433"]],
      [[1], [2]],
    ]);
    await p.sql("delete from @lines where id = 1");
    await p.ok("run", ENV);
    expect(await p.rows("w")).toEqual([[1], [2]]);
  });
});

test("listings, JSON output and artifacts are what they are without the secrets", async () => {
  const p = project({ files: FILES });
  await p.ok("build -t prod");
  const seen = async (env: Record<string, string>) => {
    const texts: unknown[] = [];
    for (const command of [
      "ls",
      "ls --output json",
      "ls --output path",
      "plan --output json",
      "compile -s b -q",
      "show -s a --output json -q",
    ])
      texts.push((await p.ok(`${command} -t prod`, env)).stdout);
    const events = (await p.ok("build --force -t prod --log-format json", env)).stdout.trim().split("\n");
    const finished = events.map((line) => JSON.parse(line).data.node_info).filter((info) => info?.node_finished_at);
    texts.push(
      finished.map((info) => [info.unique_id, info.node_status, info.resource_type, info.node_relation]).sort(),
    );
    p.write({ "target/manifest.json": null });
    await p.ok("docs generate -t prod", env);
    const { nodes, parent_map } = JSON.parse(p.read("target/manifest.json"));
    const site = JSON.parse(/id="site"[^>]*>(.*?)<\/script>/s.exec(p.read("target/index.html"))?.[1] ?? "");
    texts.push(site.entries.map(({ id, type, state }) => [id, type, state]));
    texts.push(
      Object.values(nodes).map((node) => ({ ...(node as object), created_at: 0 })),
      parent_map,
    );
    return [...texts, JSON.parse(p.read("target/catalog.json")).nodes, p.read("target/compiled/shop/models/b.sql")];
  };
  expect(await seen(ENV)).toEqual(await seen({}));
});

test("retry replays a var that a secret is spelt like", async () => {
  const p = project({
    engine: "sqlite",
    files: { "models/m.sql": table("select 1 as n, '{{ var('to') }}' as v from later") },
  });
  await p.run(["run", "-t", "prod", "--vars", "{to: prod}"], { DBT_ENV_SECRET_USER: "prod" });
  await p.sql("create table later as select 1 as n");
  await p.ok("retry", { DBT_ENV_SECRET_USER: "prod" });
  expect(await p.rows("prod.m")).toEqual([[1, "prod"]]);
});

test("a secret var that is masked in a saved manifest does not make its node look modified", async () => {
  const p = project({
    engine: "sqlite",
    files: { "models/m.sql": table("select 1 as n", "meta={'key': var('DBT_ENV_SECRET_key')}") },
  });
  const vars = ["--vars", "{DBT_ENV_SECRET_key: Zq81-made-up}"];
  await p.ok(["parse", "--target-path", "saved", ...vars]);
  expect(p.read("saved/manifest.json")).toContain('"key":"*****"');
  expect((await p.ok(["ls", "-s", "state:modified", "--state", "saved", ...vars])).stdout).toBe("");
});

test("a connection string in target loses its password, and keeps a user that is spelt the same", async () => {
  const p = project({
    profile: { url: "pg://reader:reader@db/reader" },
    files: { "models/m.sql": "select '{{ target.url }}' as v" },
  });
  await p.ok("build");
  expect(await p.rows("m")).toEqual([["pg://reader:*****@db/reader"]]);
});
