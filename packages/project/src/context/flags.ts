// The command line as templates see it: `flags` and `invocation_args_dict`.
import type { Json, JsonObject } from "@whorl/core";
import { own } from "./data.ts";
import type { CommandRun } from "./setup.ts";

type Invocation = CommandRun["invocation"];

const FLAGS: Readonly<Record<string, (invocation: Invocation) => Json>> = {
  WHICH: ({ command }) => which(command),
  INVOCATION_COMMAND: ({ command }) => `whorl ${command}`,
  FULL_REFRESH: ({ fullRefresh }) => fullRefresh ?? false,
  STORE_FAILURES: ({ storeFailures }) => storeFailures ?? false,
  EMPTY: ({ empty }) => empty ?? false,
  SAMPLE: ({ sample }) => (sample === undefined ? null : JSON.parse(sample)),
  FAIL_FAST: ({ failFast }) => failFast ?? false,
  WARN_ERROR: ({ auditWarningsFail }) => auditWarningsFail ?? false,
  INDIRECT_SELECTION: ({ indirectSelection }) => indirectSelection ?? "eager",
  PROFILES_DIR: ({ profilesDir }) => profilesDir ?? null,
  TARGET_PATH: ({ targetPath }) => targetPath ?? null,
  LOG_PATH: ({ logPath }) => logPath ?? null,
  PARTIAL_PARSE: ({ cache }) => cache,
  INTROSPECT: () => true,
  SEND_ANONYMOUS_USAGE_STATS: () => false,
};

/** dbt names a command by its last word. */
function which(command: string): string {
  return command === "ls" ? "list" : command.replace(/^.* /, "");
}

export function flagValue(invocation: Invocation, name: string): Json | undefined {
  return own(FLAGS, name)?.(invocation);
}

export function invocationArguments({ invocation, cliVars }: CommandRun): JsonObject {
  return {
    ...Object.fromEntries(Object.entries(FLAGS).map(([name, read]) => [name.toLowerCase(), read(invocation)])),
    project_dir: invocation.projectDir,
    profile: invocation.profile,
    target: invocation.target,
    select: invocation.select ?? [],
    exclude: invocation.exclude ?? [],
    selector: invocation.selector,
    state: invocation.state,
    defer: invocation.defer ?? false,
    favor_state: invocation.favorState ?? false,
    threads: invocation.concurrency,
    event_time_start: invocation.eventTimeStart,
    event_time_end: invocation.eventTimeEnd,
    vars: cliVars as JsonObject,
  };
}
