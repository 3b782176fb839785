// The build on the README's first screen is a real one.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { root } from "../support/project.ts";

/** Without times and padding. */
const linesOf = (text: string) =>
  text.split("\n").map((line) =>
    line
      .replace(/\d+\.\d+s/, "")
      .trim()
      .replace(/\s+/g, " "),
  );

test("its commands print the lines that it shows, in that order", () => {
  const sample = /```console\n(.*?)```/s
    .exec(readFileSync(join(root, "README.md"), "utf8"))[1]
    .trimEnd()
    .split("\n");
  const dir = mkdtempSync(join(tmpdir(), "whorl-readme-"));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  const commands = sample.filter((line) => line.startsWith("$ ")).map((line) => line.slice(2));
  const script = ['whorl() { "$NODE" "$WHORL" "$@" 2>&1; }', ...commands].join("\n");
  const env = { PATH: process.env.PATH, HOME: dir, NODE: process.execPath, WHORL: join(root, "bin/whorl.cjs") };
  const printed = linesOf(spawnSync("sh", ["-c", script], { cwd: dir, env, encoding: "utf8" }).stdout);
  const shown = linesOf(sample.filter((line) => !line.startsWith("$ ")).join("\n"));
  const found = printed.reduce((count, line) => count + Number(line === shown[count]), 0);
  expect(shown.length).toBeGreaterThan(5);
  expect(shown.slice(found), printed.join("\n")).toEqual([]);
});
