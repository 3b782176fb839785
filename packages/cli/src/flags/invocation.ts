// Reads a command's flags as the workspace's options. The workspace fills in the project's `flags:` and the defaults.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { type JsonObject, parseMapping, plainYaml, resolvePath } from "@whorl/core";
import type { CommandOptions } from "@whorl/workspace";
import { type Args, valuesOf } from "./args.ts";
import { OTHER_FLAGS, PROJECT_FLAGS } from "./global.ts";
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

/** The flags that templates and artifacts know of only through this, under dbt's names. */
function givenFlags(args: Args, commandLine: string): JsonObject {
  const { warnErrorOptions, ...global } = valuesOf(OTHER_FLAGS, args);
  const { macro, introspect } = args as { macro?: string; introspect?: boolean };
  const given = {
    ...{ ...global, versionCheck: args.versionCheck, writeJson: args.writeJson, macro, introspect },
    args: macro && plainYaml(parseMapping(args.args, "--args")),
    warnErrorOptions: warnErrorOptions && plainYaml(parseMapping(warnErrorOptions, "--warn-error-options")),
    invocationCommand: `whorl ${commandLine}`,
  };
  const entries = Object.entries(given).filter(([, value]) => value !== undefined);
  return Object.fromEntries(entries.map(([name, value]) => [name.replace(/[A-Z]/g, "_$&").toLowerCase(), value]));
}

/** `commandLine` holds no secret. */
export function optionsOf(command: string, args: Args, cwd: string, commandLine: string): CommandOptions {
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
    givenFlags: givenFlags(args, commandLine),
    warnError: args.warnError,
    showAllDeprecations: args.showAllDeprecations,
    warnErrorOptions: args.warnErrorOptions,
  };
}
