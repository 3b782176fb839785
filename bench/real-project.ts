// Times the builds of any project whose warehouse is a file inside it. Each program gets a new copy in each round.
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { ByCase } from "./cases.ts";
import type { Figure } from "./measure.ts";

export interface RealProject {
  readonly dir: string;
  /** The file of the model to edit, relative to `dir`. */
  readonly edit?: string;
}

/** `build` runs a program's `build` in a folder. */
export async function timeProject(
  scratch: string,
  { dir, edit }: RealProject,
  build: (cwd: string) => Promise<Figure>,
): Promise<ByCase<Figure>> {
  const copy = join(scratch, "project");
  rmSync(copy, { recursive: true, force: true });
  cpSync(dir, copy, { recursive: true, dereference: true, filter: (path) => path !== join(dir, "target") });
  const [empty, unchanged] = [await build(copy), await build(copy)];
  if (edit === undefined) return { empty, unchanged };
  // The SQL changes, and the rows do not.
  const file = join(copy, edit);
  writeFileSync(file, `select * from (\n${readFileSync(file, "utf8")}\n) as edited\n`);
  return { empty, unchanged, edited: await build(copy) };
}
