// Many small models share transactions on DuckDB. What each one does or suffers must be as if it had run alone.
import { Writable } from "node:stream";
import { describe, expect, test } from "vitest";
import { engines } from "../support/engines.ts";
import { type Files, main, project } from "../support/project.ts";

const NAMES = Array.from({ length: 70 }, (_, at) => `m${String(at).padStart(2, "0")}`);
const table = (sql: string) => `{{ config(materialized='table') }} ${sql}`;

function files(version: number): Files {
  return {
    ...Object.fromEntries(NAMES.map((name) => [`models/${name}.sql`, table(`select ${version} as id`)])),
    "models/audits.yml": { models: NAMES.map((name) => ({ name, columns: [{ name: "id", data_tests: ["unique"] }] })) },
  };
}

describe.runIf(engines.includes("duckdb")).each([1, 2])("with %i workers", (workers) => {
  test("a failure or a failed audit takes no other model with it, and a name without ref is waited for", async () => {
    const p = project({ files: files(1) });
    const build = () => p.run(`build --debug --threads ${workers}`);
    expect((await build()).stderr).toContain("in one transaction: committed");

    p.write({
      ...files(2),
      "models/m20.sql": table("select id + 1 as id from m21"),
      "models/m30.sql": table("select cast('x' as integer) as id"),
      "models/m45.sql": table("select 2 as id union all select 2"),
    });
    const { code, outcomes, results } = await build();
    const unusual = { m20: [[3]], m30: [[1]], m45: [[1]] };
    expect(await p.contents(NAMES)).toEqual({ ...Object.fromEntries(NAMES.map((name) => [name, [[2]]])), ...unusual });
    expect(NAMES.filter((name) => outcomes[name] !== "success").map((name) => [name, outcomes[name]])).toEqual([
      ["m30", "error"],
      ["m45", "WITHHELD"],
    ]);
    expect([code, Object.keys(results).length]).toEqual([1, 2 * NAMES.length]);
    expect((await build()).ran).toEqual(["m30", "m45", "unique_m45_id"]);
  });
});

describe.runIf(engines.includes("duckdb"))("what a rollback does not undo", () => {
  test("a template's statement runs once", async () => {
    const noting = table("{% do run_query('insert into visits values (1)') %} select 1 as id");
    const p = project({ files: { ...files(1), "models/m20.sql": noting } });
    await p.sql("create table @visits (n integer)");
    await p.ok("build --threads 1");
    expect(await p.rows("visits")).toEqual([[1]]);
  });

  test("a source's version is asked for again after a query for it was cut short", async () => {
    // It fails once, as one does that is running when a convoy's time is up.
    const config = { data_version: "select if(nextval('tries') = 1, error('cut short'), 1)" };
    const reader = table("select id from {{ source('raw', 'feed') }}");
    const sources = [{ name: "raw", schema: "main", tables: [{ name: "feed", config }] }];
    const p = project({ files: { "models/sources.yml": { sources }, "models/a.sql": reader, "models/b.sql": reader } });
    await p.sql("create table @feed as select 1 as id", "create sequence tries");
    const { outcomes } = await p.run("build --threads 1");
    expect(Object.values(outcomes).sort()).toEqual(["error", "success"]);
  });

  test("Ctrl-C during an audit leaves one result for each node, and retry builds the rest", async () => {
    const audit = "{{ log('auditing', true) if execute }} select id from {{ ref('m20') }} where id < 0";
    const p = project({ files: { ...files(1), "tests/positive.sql": audit } });
    const stop = new AbortController();
    const stdout = new Writable({
      write(chunk, _encoding, done) {
        if (String(chunk).includes("auditing")) stop.abort();
        done();
      },
    });
    const host = { cwd: p.dir, env: {}, stdout, stderr: stdout, self: [], signal: stop.signal };
    expect(await main(["build", "--threads", "1"], host)).toBe(2);
    const ids = JSON.parse(p.read("target/run_results.json")).results.map(({ unique_id }) => unique_id);
    expect([ids.length, new Set(ids).size]).toEqual([2 * NAMES.length + 1, 2 * NAMES.length + 1]);
    await p.ok("retry");
    expect(Object.values(await p.contents(NAMES))).toEqual(NAMES.map(() => [[1]]));
  });
});
