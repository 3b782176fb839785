// Programs that some tests need. Without one its tests are skipped, except where `CI` is set: there they fail.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { TestContext } from "vitest";

export function onPath(name: string): string | undefined {
  return (process.env.PATH ?? "")
    .split(delimiter)
    .map((dir) => join(dir, name))
    .find(existsSync);
}

export function missing(program: string, skip: TestContext["skip"]): never {
  if (process.env.CI) throw new Error(`${program} is not installed, and CI is set.`);
  return skip(`${program} is not installed`);
}
