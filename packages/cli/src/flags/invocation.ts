// Resolves flags to the `Invocation` that the libraries take: a flag or its variable, then the project's `flags:`, then the default.

import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  type CursorOptions,
  type IndirectSelection,
  type Invocation,
  isObject,
  type JsonObject,
  type ProjectOptions,
  parseYaml,
  resolvePath,
} from "@whorl/core";
import { overridesOf } from "@whorl/planner";
import type { Context } from "../command.ts";
import { warningPolicy } from "../output/warnings.ts";
import { Args, badUsage, flagValues } from "./args.ts";
import { SELECTION_FLAGS } from "./shared.ts";

const LOCK_TIMEOUT_SECONDS = 60;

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

/** dbt takes these paths from the project; one that exists only under `cwd` can mean nothing else. */
export function projectOrWorkingPath(path: string, projectDir: string, cwd: string): string {
  return [resolvePath(projectDir, path), resolvePath(cwd, path)].find(existsSync) ?? resolvePath(projectDir, path);
}

/** dbt looks in the working folder, whichever the project's is. */
function holdsProfiles(dir: string): boolean {
  return existsSync(join(dir, "profiles.yml"));
}

export function projectOptionsOf({ command, args, host }: Context): ProjectOptions {
  const projectDir = under(host.cwd, args.text("project-dir")) ?? enclosingProject(host.cwd);
  return {
    command,
    projectDir,
    profilesDir: under(host.cwd, args.text("profiles-dir")) ?? [host.cwd].find(holdsProfiles),
    profile: args.text("profile"),
    target: args.text("target"),
    targetPath: under(projectDir, args.text("target-path")),
    logPath: under(host.cwd, args.text("log-path")),
    vars: args.text("vars"),
    versionCheck: args.boolean("version-check"),
    cache: args.boolean("cache") ?? true,
  };
}

function cursorOptionsOf(args: Args): CursorOptions {
  const [eventTimeStart, eventTimeEnd] = [args.text("event-time-start"), args.text("event-time-end")];
  if ((eventTimeStart === undefined) !== (eventTimeEnd === undefined)) {
    throw badUsage(
      "--event-time-start and --event-time-end go together.",
      "Give both, or use --start-cursor-ts or --end-cursor-ts alone.",
    );
  }
  const options = {
    startCursorTs: args.text("start-cursor-ts"),
    endCursorTs: args.text("end-cursor-ts"),
    startCursorInt: args.text("start-cursor-int"),
    endCursorInt: args.text("end-cursor-int"),
    eventTimeStart,
    eventTimeEnd,
  };
  // A bound that cannot be read is refused whatever is selected.
  overridesOf(options);
  return options;
}

function refuseContradictions(args: Args): void {
  if (args.boolean("defer") && args.text("defer-to") !== undefined) {
    throw badUsage("--defer and --defer-to cannot be used together.", "If DBT_DEFER is set, add --no-defer.");
  }
  if (args.boolean("reload") && args.boolean("load") === false) {
    throw badUsage("--reload and --no-load cannot be used together.");
  }
  if (args.text("defer-sources-to") !== undefined && (args.boolean("load") || args.boolean("reload"))) {
    throw badUsage("--defer-sources-to loads nothing, so it cannot be used with --load or --reload.");
  }
}

/** Under `--warn-error`, the options that are given with it still say which warnings are excepted. */
function warnErrorOptionsOf(args: Args, projectFlags: JsonObject, allAreErrors: boolean): string | undefined {
  const given = args.text("warn-error-options");
  if (!allAreErrors) return given ?? JSON.stringify(projectFlags.warn_error_options ?? undefined);
  if (given === undefined) return "{error: all}";
  const options = parseYaml(given, "--warn-error-options").value ?? {};
  return isObject(options) ? JSON.stringify({ ...options, error: "all" }) : given;
}

export function invocationOf(context: Context, projectFlags: JsonObject): Invocation {
  const { args, host } = context;
  refuseContradictions(args);
  const options = projectOptionsOf(context);
  const on = (name: string): boolean => args.boolean(name) ?? projectFlags[name.replaceAll("-", "_")] === true;
  const stateDir = (name: string): string | undefined => {
    const path = args.text(name);
    return path === undefined ? undefined : projectOrWorkingPath(path, options.projectDir, host.cwd);
  };
  const words = (name: string): string[] => args.list(name).flatMap((value) => value.toLowerCase().split(/\s+/));
  const projectMode = new Args(
    flagValues(SELECTION_FLAGS, { "indirect-selection": projectFlags.indirect_selection }, {}),
  );
  const mode = args.text("indirect-selection") ?? projectMode.text("indirect-selection") ?? "eager";
  const warnErrorOptions = warnErrorOptionsOf(args, projectFlags, on("warn-error"));
  return {
    ...options,
    select: [...args.list("select"), ...args.list("models")],
    exclude: args.list("exclude"),
    selector: args.text("selector"),
    resourceTypes: words("resource-type"),
    excludeResourceTypes: words("exclude-resource-type"),
    indirectSelection: mode as IndirectSelection,
    includeStaleUpstreams: args.boolean("include-stale-upstreams") ?? false,
    state: stateDir("state"),
    defer: args.boolean("defer") ?? false,
    deferState: stateDir("defer-state"),
    favorState: args.boolean("favor-state") ?? false,
    deferTo: args.text("defer-to"),
    deferSourcesTo: args.text("defer-sources-to"),
    ...cursorOptionsOf(args),
    tests: args.boolean("tests") ?? context.command !== "run",
    audits: args.boolean("audits") ?? context.command !== "run",
    scripts: args.boolean("python") ?? true,
    sqlAnalysis: args.boolean("sql-analysis") ?? true,
    load: args.boolean("load"),
    reload: args.boolean("reload") ?? false,
    force: args.boolean("force") ?? context.command === "test",
    fullRefresh: args.boolean("full-refresh") ?? false,
    verify: args.boolean("verify") ?? false,
    empty: args.boolean("empty") ?? false,
    failFast: on("fail-fast"),
    storeFailures: args.boolean("store-failures") ?? false,
    warnErrorOptions,
    auditWarningsFail: warningPolicy(warnErrorOptions)("LogTestResult") === "error",
    waive: args.list("waive"),
    concurrency: args.integer("concurrency"),
    lockTimeout: args.integer("lock-timeout") ?? LOCK_TIMEOUT_SECONDS,
  };
}
