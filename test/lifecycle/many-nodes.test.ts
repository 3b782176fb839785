// Builds of more nodes than have their records written at a time, where statements are slow.
import { Writable } from "node:stream";
import { beforeEach, describe, expect, test } from "vitest";
import { engines } from "../support/engines.ts";
import { type Files, project } from "../support/project.ts";
import { table } from "../support/shop.ts";

const NAMES = Array.from({ length: 25 }, (_, at) => `m${String(at).padStart(2, "0")}`);

function files(version: number): Files {
  return {
    ...Object.fromEntries(NAMES.map((name) => [`models/${name}.sql`, table(`select ${version} as id`)])),
    "models/audits.yml": { models: NAMES.map((name) => ({ name, columns: [{ name: "id", data_tests: ["unique"] }] })) },
  };
}

describe.each(["duckdb", "staged"])("on %s", (engine) => {
  beforeEach(({ skip }) => skip(!engines.includes(engine)));

  test("a failure or a failed audit takes no other model with it, and a name without ref is waited for", async () => {
    const p = project({ engine, files: files(1) });
    await p.ok("build");
    p.write({
      ...files(2),
      "models/m10.sql": table("select id + 1 as id from m11"),
      "models/m15.sql": table("select cast('x' as integer) as id"),
      "models/m22.sql": table("select 2 as id union all select 2"),
    });
    const { outcomes } = await p.run("build --threads 2");
    const unusual = { m10: [[3]], m15: [[1]], m22: [[1]] };
    expect(await p.contents(NAMES)).toEqual({ ...Object.fromEntries(NAMES.map((name) => [name, [[2]]])), ...unusual });
    expect([outcomes.m15, outcomes.m22]).toEqual(["error", "WITHHELD"]);
    expect((await p.run("build")).ran).toEqual(["m15", "m22", "unique_m22_id"]);
  });

  test("after Ctrl-C each node has one result, and what was published is recorded", async () => {
    const audit = "{{ log('auditing', true) if execute }} select id from {{ ref('m05') }} where id < 0";
    const p = project({ engine, files: { ...files(1), "tests/positive.sql": audit } });
    const stop = new AbortController();
    const stdout = new Writable({
      write(chunk, _encoding, done) {
        if (String(chunk).includes("auditing")) stop.abort();
        done();
      },
    });
    const host = { cwd: p.dir, env: {}, stdout, stderr: stdout, self: [], signal: stop.signal };
    expect(await p.cli(["build", "--threads", "1"], host)).toBe(2);
    const { results } = JSON.parse(p.read("target/run_results.json"));
    expect(new Set(results.map(({ unique_id }) => unique_id)).size).toBe(2 * NAMES.length + 1);
    const built = NAMES.filter((name) =>
      results.some((each) => each.unique_id.endsWith(name) && each.status === "success"),
    );
    expect(built.length).toBeGreaterThan(0);

    const { outcomes } = await p.ok("build");
    expect(NAMES.filter((name) => outcomes[name] === "UNCHANGED")).toEqual(built);
    expect(Object.values(await p.contents(NAMES))).toEqual(NAMES.map(() => [[1]]));
  });

  test("a source's version is asked for again after a query for it has failed", async () => {
    const config = { data_version: "select if(nextval('tries') = 1, error('cut short'), 1)" };
    const reader = table("select id from {{ source('raw', 'feed') }}");
    const sources = [{ name: "raw", schema: "main", tables: [{ name: "feed", config }] }];
    const p = project({
      engine,
      files: { "models/raw.yml": { sources }, "models/a.sql": reader, "models/b.sql": reader },
    });
    await p.sql("create table @feed as select 1 as id", "create sequence tries");
    const { outcomes } = await p.run("build --threads 1");
    expect(Object.values(outcomes).sort()).toEqual(["error", "success"]);
  });
});
