// Reads a command's flags as the workspace's options. The workspace fills in the project's `flags:` and the defaults.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { type IndirectSelection, resolvePath } from "@whorl/core";
import type { CommandOptions } from "@whorl/workspace";
import type { Context } from "../command.ts";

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

/** Options whose flags have the same names: `fullRefresh` is `--full-refresh`. */
function named<Name extends keyof CommandOptions, T>(read: (flag: string) => T, ...names: Name[]): Record<Name, T> {
  const flagOf = (name: string): string => name.replace(/[A-Z]/g, "-$&").toLowerCase();
  return Object.fromEntries(names.map((name) => [name, read(flagOf(name))])) as Record<Name, T>;
}

export function optionsOf({ command, args, host }: Context): CommandOptions {
  const projectDir = under(host.cwd, args.text("project-dir")) ?? enclosingProject(host.cwd);
  // dbt looks for profiles.yml in the working folder, wherever the project is.
  const nearbyProfiles = existsSync(join(host.cwd, "profiles.yml")) ? host.cwd : undefined;
  const words = (name: string): string[] => args.list(name).flatMap((value) => value.toLowerCase().split(/\s+/));
  const [text, boolean] = [args.text.bind(args), args.boolean.bind(args)];
  return {
    command,
    projectDir,
    profilesDir: under(host.cwd, args.text("profiles-dir")) ?? nearbyProfiles,
    targetPath: under(projectDir, args.text("target-path")),
    logPath: under(host.cwd, args.text("log-path")),
    cache: args.boolean("cache") ?? true,
    select: [...args.list("select"), ...args.list("models")],
    resourceTypes: words("resource-type"),
    excludeResourceTypes: words("exclude-resource-type"),
    indirectSelection: args.text("indirect-selection") as IndirectSelection | undefined,
    scripts: args.boolean("python"),
    ...named((flag) => args.list(flag), "exclude", "waive"),
    ...named((flag) => args.integer(flag), "concurrency", "lockTimeout"),
    ...named(text, "profile", "target", "vars", "selector", "state", "deferState", "deferTo", "deferSourcesTo"),
    ...named(text, "startCursorTs", "endCursorTs", "startCursorInt", "endCursorInt", "eventTimeStart", "eventTimeEnd"),
    ...named(text, "warnErrorOptions"),
    ...named(boolean, "versionCheck", "writeJson", "manifest", "warnError", "failFast", "storeFailures"),
    ...named(boolean, "includeStaleUpstreams", "defer", "favorState", "tests", "audits", "sqlAnalysis"),
    ...named(boolean, "load", "reload", "force", "fullRefresh", "verify", "empty"),
  };
}
