// Local files, as inputs and as the output of `external` models.
import { renameSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { engines } from "../support/engines.ts";
import { project } from "../support/project.ts";
import { table } from "../support/shop.ts";

describe.runIf(engines.includes("duckdb"))("a local file", () => {
  test.each([
    "read_csv('drops/*.csv')",
    "'drops/*.csv'",
    "read_csv('drops')",
    "read_csv_auto(['drops/a.csv', 'drops/[b-z].csv'], header = true)",
    "{{ source('raw', 'drops') }}",
    "{{ ref('shown') }}",
  ])("is followed through %s", async (from) => {
    const files = {
      "drops/a.csv": "n\n1\n",
      "drops/z.csv": "n\n10\n",
      "models/s.yml": {
        sources: [{ name: "raw", tables: [{ name: "drops", meta: { external_location: "drops/*.csv" } }] }],
      },
      "models/shown.sql": "select * from {{ source('raw', 'drops') }}",
      "models/total.sql": table(`select sum(n)::int from ${from}`),
    };
    const p = project({ files });
    await p.ok("build");
    p.write({ "drops/a.csv": "n\n1\n" });
    expect((await p.ok("build")).ran).toEqual([]);
    const changes = [
      [{ "drops/a.csv": "n\n2\n" }, 12],
      [{ "drops/b.csv": "n\n5\n" }, 17],
      [{ "drops/z.csv": null }, 7],
    ] as const;
    for (const [change, total] of changes) {
      p.write(change);
      // A tool that copies files may keep their times.
      utimesSync(join(p.dir, "drops/a.csv"), 1e9, 1e9);
      await p.ok("build");
      expect(await p.rows("total")).toEqual([[total]]);
    }
    expect((await p.ok("build")).ran).toEqual([]);
  });

  test("is named as the reason, and a new name counts", async () => {
    const files = {
      "a.csv": "n\n1\n",
      "models/t.sql": table("select parse_filename(filename) from read_csv('*.csv', filename = true)"),
    };
    const p = project({ files });
    await p.ok("build");
    renameSync(join(p.dir, "a.csv"), join(p.dir, "b.csv"));
    expect((await p.ok("build")).output).toContain("*.csv changed");
    expect(await p.rows("t")).toEqual([["b.csv"]]);
  });

  test("has no version where its path is computed", async () => {
    const files = { "drops/a.csv": "n\n1\n", "models/t.sql": table("select * from read_csv('dr' || 'ops/a.csv')") };
    const p = project({ files });
    await p.ok("build");
    expect((await p.ok("build")).ran).toEqual(["t"]);
  });

  test.each(["read_text", "read_blob"])("is followed with its time through %s", async (call) => {
    const model = table(`select content::varchar, epoch(last_modified)::bigint from ${call}('a.txt')`);
    const p = project({ files: { "a.txt": "one", "models/t.sql": model } });
    await p.ok("build");
    expect((await p.ok("build")).ran).toEqual([]);
    for (const [text, time] of [
      ["one", 1e9],
      ["two", 1e9],
      ["two", 2e9],
    ] as const) {
      p.write({ "a.txt": text });
      utimesSync(join(p.dir, "a.txt"), time, time);
      await p.ok("build");
      expect(await p.rows("t")).toEqual([[text, time]]);
    }
  });

  test("that a hook writes is read anew in the same build", async () => {
    const hook = "copy {{ this }} to '{{ env_var(\"DIR\") }}/out.csv'";
    const files = {
      "out.csv": "n\n0\n",
      "models/early.sql": table("select n from 'out.csv'"),
      "models/writer.sql": "-- {{ ref('early') }}\nselect {{ var('n') }} as n",
      "models/m.yml": { models: [{ name: "writer", config: { materialized: "table", post_hook: hook } }] },
      "models/late.sql": table("-- {{ ref('writer') }}\nselect n from 'out.csv'"),
    };
    const p = project({ files });
    for (const n of [1, 2]) {
      await p.ok(["build", "--vars", `{n: ${n}}`], { DIR: p.dir });
      expect(await p.rows("late")).toEqual([[n]]);
    }
  });
});

describe.runIf(engines.includes("duckdb"))("an external model", () => {
  const external = (config: string, n = 1) =>
    `{{ config(materialized='external', ${config}) }} select ${n} as n, 'x' as part`;
  const reader = table("select n from {{ ref('out') }}");

  test.each([
    "location='out.parquet'",
    "location='out.csv'",
    "location='out', options={'partition_by': 'part', 'overwrite': true}",
  ])("is skipped with its readers, until its rows change: %s", async (config) => {
    const p = project({ files: { "models/out.sql": external(config), "models/reader.sql": reader } });
    await p.ok("build");
    expect((await p.ok("build")).ran).toEqual([]);
    await p.ok("build -s out --force");
    expect((await p.ok("build")).ran).toEqual([]);
    p.write({ "models/out.sql": external(config, 2) });
    await p.ok("build");
    expect(await p.rows("reader")).toEqual([[2]]);
  });

  test("writes its file again when that is edited, gone or moved", async () => {
    const files = {
      "models/out.sql": external("location=\"{{ env_var('OUT', 'out.csv') }}\""),
      "models/reader.sql": reader,
    };
    const p = project({ files });
    await p.ok("build");
    const written = p.read("out.csv");
    for (const [text, reason] of [
      ["n,part\n9,x\n", "something else has written its file"],
      [null, "its file is gone"],
    ]) {
      p.write({ "out.csv": text });
      const run = await p.ok("build");
      expect([run.ran, p.read("out.csv")]).toEqual([["out"], written]);
      expect(run.output).toContain(reason);
    }
    await p.ok("build", { OUT: "other.csv" });
    expect(p.read("other.csv")).toBe(written);
  });
});
