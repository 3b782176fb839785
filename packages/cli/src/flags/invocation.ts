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

export function optionsOf({ command, args, host }: Context): CommandOptions {
  const projectDir = under(host.cwd, args.text("project-dir")) ?? enclosingProject(host.cwd);
  // dbt looks for profiles.yml in the working folder, wherever the project is.
  const nearbyProfiles = existsSync(join(host.cwd, "profiles.yml")) ? host.cwd : undefined;
  const words = (name: string): string[] => args.list(name).flatMap((value) => value.toLowerCase().split(/\s+/));
  return {
    command,
    projectDir,
    profilesDir: under(host.cwd, args.text("profiles-dir")) ?? nearbyProfiles,
    profile: args.text("profile"),
    target: args.text("target"),
    targetPath: under(projectDir, args.text("target-path")),
    logPath: under(host.cwd, args.text("log-path")),
    vars: args.text("vars"),
    versionCheck: args.boolean("version-check"),
    cache: args.boolean("cache") ?? true,
    select: [...args.list("select"), ...args.list("models")],
    exclude: args.list("exclude"),
    selector: args.text("selector"),
    resourceTypes: words("resource-type"),
    excludeResourceTypes: words("exclude-resource-type"),
    indirectSelection: args.text("indirect-selection") as IndirectSelection | undefined,
    includeStaleUpstreams: args.boolean("include-stale-upstreams"),
    state: args.text("state"),
    defer: args.boolean("defer"),
    deferState: args.text("defer-state"),
    favorState: args.boolean("favor-state"),
    deferTo: args.text("defer-to"),
    deferSourcesTo: args.text("defer-sources-to"),
    startCursorTs: args.text("start-cursor-ts"),
    endCursorTs: args.text("end-cursor-ts"),
    startCursorInt: args.text("start-cursor-int"),
    endCursorInt: args.text("end-cursor-int"),
    eventTimeStart: args.text("event-time-start"),
    eventTimeEnd: args.text("event-time-end"),
    tests: args.boolean("tests"),
    audits: args.boolean("audits"),
    scripts: args.boolean("python"),
    sqlAnalysis: args.boolean("sql-analysis"),
    load: args.boolean("load"),
    reload: args.boolean("reload"),
    force: args.boolean("force"),
    fullRefresh: args.boolean("full-refresh"),
    verify: args.boolean("verify"),
    empty: args.boolean("empty"),
    failFast: args.boolean("fail-fast"),
    storeFailures: args.boolean("store-failures"),
    waive: args.list("waive"),
    concurrency: args.integer("concurrency"),
    lockTimeout: args.integer("lock-timeout"),
    warnError: args.boolean("warn-error"),
    warnErrorOptions: args.text("warn-error-options"),
    writeJson: args.boolean("write-json"),
    manifest: args.boolean("manifest"),
  };
}
