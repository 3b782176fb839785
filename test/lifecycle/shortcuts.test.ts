// What is cached, opened early or closed early for speed changes nothing that a command says or leaves.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { engines } from "../support/engines.ts";
import { project, root } from "../support/project.ts";

describe.runIf(engines.includes("duckdb"))("on DuckDB", () => {
  test("a command that needs no warehouse does not wait for its lock", async () => {
    const p = project({ files: { "models/a.sql": "select 1 as id" } });
    await p.ok("build");
    const hold = `require("@duckdb/node-api").DuckDBInstance.create(process.argv[1]).then((held) => {
      console.log("held");
      setInterval(() => held, 1000);
    })`;
    const holder = spawn(process.execPath, ["-e", hold, p.outputs.dev.path], { cwd: join(root, "packages/warehouse") });
    onTestFinished(() => void holder.kill());
    await once(holder.stdout, "data");
    expect((await p.ok("build -s nothing --lock-timeout 3600")).output).toContain("Nothing to do");
  }, 15_000);

  test("compiled SQL that was written past the cache is put right", async () => {
    const p = project({ files: { "models/a.sql": "select {{ var('n', 1) }} as id" } });
    await p.ok("build");
    await p.ok(`compile --no-cache --vars {"n":2}`);
    expect((await p.ok("build")).ran).toEqual([]);
    expect(p.read("target/compiled/shop/models/a.sql")).toBe("select 1 as id");
  });

  test("a template's warning is given by a cached parse too", async () => {
    const p = project({ files: { "models/a.sql": "{{ exceptions.warn('outdated') }} select 1 as id" } });
    const code = async () => (await p.run("parse --warn-error")).code;
    expect([await code(), await code()]).toEqual([2, 2]);
    p.write({ "models/a.sql": "select 1 as id" });
    expect(await code()).toBe(0);
  });
});
