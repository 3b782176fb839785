// A full disk under target/ or logs/ is no success. /dev/full refuses every write as such a disk does.
import { existsSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { project } from "../support/project.ts";
import { table } from "./support.ts";

const draft = (file: string) => `target/${file}.${process.pid}.tmp`;

describe.runIf(existsSync("/dev/full"))("a full disk", () => {
  test.each([
    [draft("run_results.json"), "run_results.json in target", ""],
    [draft("manifest.json"), "manifest.json in target", ""],
    ["target/compiled/shop/models/m.sql", "the SQL files in target", ""],
    ["target/compiled/shop/models/m.sql", "the SQL files in target", " --log-format json"],
    ["logs/whorl.log", "all of logs/whorl.log", ""],
  ])("at %s fails the build, and says that %s is missing%s", async (path, missing, flags) => {
    const p = project({ engine: "sqlite", files: { "models/m.sql": table("select 1 as id") } });
    await p.ok("build");
    p.write({ "models/m.sql": table("select 2 as id"), [path]: null });
    mkdirSync(dirname(join(p.dir, path)), { recursive: true });
    symlinkSync("/dev/full", join(p.dir, path));
    const { code, output } = await p.run(`build${flags}`);
    expect(code).toBe(2);
    expect(output).toContain(`Could not write ${missing}: the disk is full.`);
    expect(output).toMatch(/Ran to its end, but could not write all its files\..*done as reported/s);
    expect(output).not.toContain("Completed successfully");
    expect(await p.rows("m")).toEqual([[2]]);
    // The first build's results must not pass for these.
    expect(existsSync(join(p.dir, "target/run_results.json"))).toBe(!path.includes("run_results"));

    rmSync(join(p.dir, path), { force: true });
    expect((await p.ok("build")).outcomes).toEqual({ m: "UNCHANGED" });
    expect(p.read("target/compiled/shop/models/m.sql")).toContain("select 2");
  });
});
