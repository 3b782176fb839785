// Reads a command's flags as the workspace's options. The workspace fills in the project's `flags:` and the defaults.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { resolvePath } from "@whorl/core";
import type { CommandOptions } from "@whorl/workspace";
import { type Args, valuesOf } from "./args.ts";
import { PROJECT_FLAGS } from "./global.ts";
import { BUILD_FLAGS, COMPILE_FLAGS } from "./shared.ts";

/** The nearest folder at or above `cwd` that holds a project; else `cwd`, which the loader then reports. */
export function enclosingProject(cwd: string): string {
  for (let dir = cwd; ; dir = dirname(dir)) {
    if (existsSync(join(dir, "dbt_project.yml"))) return dir;
    if (dirname(dir) === dir) return cwd;
  }
}

function under(base: string, path: string | undefined): string | undefined {
  return path === undefined ? undefined : resolvePath(base, path);
}

function resourceTypes(values: readonly string[] = []): string[] {
  return values.flatMap((value) => value.toLowerCase().split(/\s+/));
}

export function optionsOf(command: string, args: Args, cwd: string): CommandOptions {
  const given = valuesOf({ ...PROJECT_FLAGS, ...BUILD_FLAGS, ...COMPILE_FLAGS }, args);
  const { select = [], models = [], python, resourceType, excludeResourceType, verbose: _verbose, ...same } = given;
  const projectDir = under(cwd, args.projectDir) ?? enclosingProject(cwd);
  return {
    ...same,
    command,
    projectDir,
    // dbt looks for profiles.yml in the working folder, wherever the project is.
    profilesDir: under(cwd, args.profilesDir) ?? (existsSync(join(cwd, "profiles.yml")) ? cwd : undefined),
    targetPath: under(projectDir, args.targetPath),
    logPath: under(cwd, args.logPath),
    cache: args.cache ?? true,
    select: [...select, ...models],
    resourceTypes: resourceTypes(resourceType),
    excludeResourceTypes: resourceTypes(excludeResourceType),
    scripts: python,
    warnError: args.warnError,
    warnErrorOptions: args.warnErrorOptions,
  };
}
