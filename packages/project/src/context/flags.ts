// The command line as templates see it: `flags` and `invocation_args_dict`.
import { commonArguments, type Json, type JsonObject } from "@whorl/core";
import { own } from "./data.ts";
import type { CommandRun, Setup } from "./setup.ts";

type Invocation = CommandRun["invocation"];
/** While the project's own settings are rendered, its `flags:` are not known yet. */
type Flagged = CommandRun & Partial<Pick<Setup, "flags">>;

const FLAGS: Readonly<Record<string, (invocation: Invocation) => Json>> = {
  WHICH: ({ command }) => which(command),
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
};

/** dbt names a command by its last word. */
function which(command: string): string {
  return command === "ls" ? "list" : command.replace(/^.* /, "");
}

/** The flags that `invocation_args_dict` leaves out unless they are given. */
const OFF = { debug: false, log_cache_events: false, use_experimental_parser: false, no_print: null };

export function flagValue({ invocation, flags = {} }: Flagged, name: string): Json | undefined {
  if (Object.hasOwn(FLAGS, name)) return FLAGS[name]?.(invocation);
  const common: JsonObject = { ...OFF, ...commonArguments(invocation, flags) };
  return name === name.toUpperCase() ? own(common, name.toLowerCase()) : undefined;
}

export function invocationArguments({ invocation, cliVars, flags = {} }: Flagged): JsonObject {
  return {
    ...commonArguments(invocation, flags),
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
