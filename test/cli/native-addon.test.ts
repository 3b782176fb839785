// An addon that was built for another Node is no fault of the profile, nor of whorl's code.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project, root } from "../support/project.ts";

const OTHER_NODE = `process.dlopen = () => {
  throw Object.assign(new Error("compiled against a different Node.js version"), { code: "ERR_DLOPEN_FAILED" });
};`;

test("an addon that does not load asks for whorl to be installed again", () => {
  const p = project({ engine: "sqlite", files: { "models/m.sql": "select 1 as id", "other-node.cjs": OTHER_NODE } });
  const args = ["--require", "./other-node.cjs", join(root, "bin/whorl.cjs"), "build"];
  const { status, stderr } = spawnSync(process.execPath, args, { cwd: p.dir, env: { HOME: p.dir }, encoding: "utf8" });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/different Node.js version\n.*Install whorl again\.\n$/)]);
});
