// Files that change while a build of `build --watch` runs: by a user's save, or by the build itself.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import { engines, typeOf } from "../support/engines.ts";
import { type Project, project } from "../support/project.ts";
import { startWatch } from "../support/watch.ts";

const table = (sql: string) => `{{ config(materialized='table') }} ${sql}`;
const ENDLESS = table(
  "{{ log('running', info=true) if execute }} select count(*) as id from range(10000000000000), {{ ref('ids') }} where hash(range) = id",
);
const count = (text: string, word: string) => text.split(word).length - 1;
const until = (test: () => boolean) => vi.waitUntil(test, { timeout: 60_000, interval: 5 });

/** A source whose loader makes a file `runs`, and ends only once there is a file `go`. */
const HELD = {
  "held.mjs": `import fs from "node:fs";
    export default async () => {
      fs.writeFileSync(process.env.HOME + "/runs", "");
      while (!fs.existsSync(process.env.HOME + "/go")) await new Promise((resolve) => setTimeout(resolve, 10));
      return [{ id: 1 }];
    };`,
  "models/raw.yml": {
    sources: [{ name: "raw", tables: [{ name: "held", config: { load: { script: "held.mjs" } } }] }],
  },
  "models/reader.sql": table("select id from {{ source('raw', 'held') }}"),
};
const isLoading = (p: Project) => until(() => existsSync(join(p.dir, "runs")));

describe.each(engines.filter((engine) => typeOf(engine) === "duckdb"))("a cancelled build on %s", (engine) => {
  test("publishes no part of its group, and the next one adds the rows once", async () => {
    const growing = (id: number) => `{{ config(materialized='incremental') }} select ${id} as id`;
    // Only the second row makes the audit endless.
    const audit = (length: string) =>
      `{{ log('auditing', info=true) if execute }}
      select 1 from {{ ref('shown') }}, lateral (select * from range((id - 1) * ${length})) where hash(range) = id`;
    const files = {
      "models/growing.sql": growing(1),
      "models/shown.sql": "select id from {{ ref('growing') }}",
      "tests/slow.sql": audit("10000000000000"),
    };
    const p = project({ engine, files });
    const watch = startWatch(p);
    await watch.idle("Completed successfully");
    const before = count(watch.output(), "auditing");
    p.write({ "models/growing.sql": growing(2) });
    await until(() => count(watch.output(), "auditing") > before);
    await sleep(100);

    expect(await watch.save({ "tests/slow.sql": "{{" }, "Error")).toContain("Cancelled");
    expect(await p.contents(["growing", "shown"])).toEqual({ growing: [[1]], shown: [[1]] });
    await watch.save({ "tests/slow.sql": audit("1") }, "Completed successfully");
    expect(await p.rows("shown")).toEqual([[1], [2]]);
  });
});

describe.runIf(engines.includes("duckdb"))("during a build", () => {
  test("a save cancels the statement that it outdates, unless it changes nothing; Ctrl-C cancels it too", async () => {
    const p = project({ files: { "models/slow.sql": ENDLESS, "seeds/ids.csv": "id\n1\n" } });
    const watch = startWatch(p);
    const isRunning = (times: number) => until(() => count(watch.output(), "running") >= times).then(() => sleep(50));
    await isRunning(1);
    p.write({ "models/slow.sql": ENDLESS, "models/.slow.sql.swp": "x" });
    await sleep(150);
    expect(watch.output()).not.toContain("Cancelled");

    p.write({ "seeds/ids.csv": "id\n2\n" });
    await isRunning(2);
    const printed = await watch.save({ "models/slow.sql": table("select id from {{ ref('ids') }}") });
    expect([count(printed, "Cancelled"), count(printed, "Completed")]).toEqual([2, 1]);
    expect(await p.rows("slow")).toEqual([[2]]);

    p.write({ "models/slow.sql": ENDLESS });
    await isRunning(3);
    expect(await watch.stop()).toBe(2);
    expect(watch.output()).toContain("Interrupted");
    expect(await p.rows("slow")).toEqual([[2]]);
  });

  test("a save lets a running node finish that it does not concern", async () => {
    const p = project({ files: HELD });
    const watch = startWatch(p);
    await isLoading(p);
    p.write({ "models/reader.sql": table("select id + 1 as id from {{ source('raw', 'held') }}") });
    await sleep(150);
    expect(watch.output()).not.toContain("Cancelled");
    const printed = await watch.save({ go: "" });
    expect(printed).toMatch(/held .* OK.*Cancelled.*reader +OK/s);
    expect(count(printed, " reader ")).toBe(1);
    expect(await p.rows("reader")).toEqual([[2]]);
  });

  test("what whorl writes starts no build, while a file that SQL reads does", async () => {
    const asset = { name: "report", script: "report.mjs", output: "data/report.json", depends_on: ["ref('copied')"] };
    const files = {
      "data/in/1.csv": "id\n1\n",
      "models/read.sql": table("select * from read_csv('data/in/*.csv')"),
      "models/copied.sql": `{{ config(materialized='external', location='data/out.csv') }}
        select id, random() as r from {{ ref('read') }}`,
      "models/report.yml": { assets: [asset] },
      "report.mjs": `import fs from "node:fs"; export default ({ output }) => fs.writeFileSync(output, "" + Math.random());`,
    };
    const p = project({ files });
    const watch = startWatch(p);
    expect(await watch.idle()).toContain("PASS=3");
    await watch.save({ "data/in/2.csv": "id\n2\n" });
    expect(await watch.quiet()).toBe("");
    expect(await p.rows("read")).toEqual([[1], [2]]);
  });

  test("a hook that rewrites a seed each time starts only a few builds", async () => {
    const config = { "on-run-end": "copy (select random() as r) to '{{ var(\"dir\") }}/seeds/noise.csv'" };
    const p = project({ config, files: { "seeds/noise.csv": "r\n0.5\n", "models/one.sql": table("select 1 as id") } });
    const watch = startWatch(p, `--vars {"dir":"${p.dir}"}`);
    expect(count(await watch.idle("taken for their output"), "Changed")).toBe(2);
    await watch.save({ "models/one.sql": table("select 2 as id") });
    expect(await watch.quiet()).toBe("");
    expect(await p.rows("one")).toEqual([[2]]);
  });
});
