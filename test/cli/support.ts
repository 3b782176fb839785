// What the tests of the command line share.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { project } from "../support/project.ts";

type Project = ReturnType<typeof project>;

export const bookshop = (files = {}) => project({ engine: "sqlite", from: "examples/bookshop", files });

/** The sorted names that `ls` gives for these arguments. */
export async function listed(p: Project, args: string, env = {}) {
  const { stdout } = await p.ok(`ls --output name ${args}`.trim(), env);
  return stdout.split("\n").filter(Boolean).sort();
}

/** Keeps the artifacts of the last command in the folder `saved`. */
export function saveState(p: Project) {
  cpSync(join(p.dir, "target"), join(p.dir, "saved"), { recursive: true });
}

export function edit(p: Project, path: string, from: string, to: string) {
  const text = p.read(path);
  if (!text.includes(from)) throw new Error(`${path} does not hold ${from}`);
  p.write({ [path]: text.replace(from, to) });
}

export const json = (p: Project, path: string) => JSON.parse(p.read(path));

export const table = (sql: string) => `{{ config(materialized='table') }}\n${sql}`;
