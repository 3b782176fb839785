// The `args` of run_results.json: dbt's keys for other tools, and under `whorl` all that `retry` replays.
import type { SavedRun } from "@whorl/artifacts";
import { type Invocation, isObject, type Json, type JsonObject, parseYaml, WhorlError } from "@whorl/core";
import type { Workspace } from "../workspace/index.ts";

const VERSION = 1;

export interface StoredRun {
  readonly invocation: Invocation;
  /** Under deferral, the nodes of the first selection: a retry must go on reading them from this target. */
  readonly own?: readonly string[];
  /** For `run-operation`: the macro, and the YAML text of its arguments. */
  readonly macro?: string;
  readonly macroArgs?: string;
  /** For `clone`. */
  readonly link?: boolean;
}

export function argsToStore(
  { invocation, origin, project }: Workspace,
  rest: Omit<StoredRun, "invocation"> = {},
): JsonObject {
  const masked = (text: string | undefined): string | undefined => text && origin.mask(text);
  const mapping = (text: string | undefined, flag: string): Json => {
    const replacer = (_key: string, value: unknown): unknown => (typeof value === "string" ? masked(value) : value);
    return text ? JSON.parse(JSON.stringify(parseYaml(text, flag).value ?? {}, replacer)) : {};
  };
  const stored = {
    ...rest,
    invocation: { ...invocation, target: project.target.name, vars: masked(invocation.vars) },
    macroArgs: masked(rest.macroArgs),
  };
  const concealed = stored.invocation.vars !== invocation.vars || stored.macroArgs !== rest.macroArgs;
  return {
    which: invocation.command.split(" ").at(-1),
    project_dir: invocation.projectDir,
    profiles_dir: invocation.profilesDir,
    profile: invocation.profile,
    target: invocation.target,
    target_path: invocation.targetPath,
    log_path: project.logPath,
    vars: mapping(invocation.vars, "--vars"),
    select: invocation.select,
    exclude: invocation.exclude,
    selector: invocation.selector,
    indirect_selection: invocation.indirectSelection,
    state: invocation.state,
    defer: invocation.defer,
    defer_state: invocation.deferState,
    favor_state: invocation.favorState,
    full_refresh: invocation.fullRefresh || undefined,
    empty: invocation.empty || undefined,
    fail_fast: invocation.failFast || undefined,
    store_failures: invocation.storeFailures || undefined,
    threads: invocation.concurrency,
    macro: rest.macro,
    args: rest.macro && mapping(rest.macroArgs, "--args"),
    whorl: { version: VERSION, concealed, ...stored } as unknown as JsonObject,
  };
}

/** Undefined where dbt wrote the file. `concealed` says that a secret was masked in the vars or the macro's arguments. */
export function storedRunOf({ args, path }: SavedRun): (StoredRun & { readonly concealed: boolean }) | undefined {
  if (args.whorl === undefined) return undefined;
  if (isObject(args.whorl) && args.whorl.version === VERSION && isObject(args.whorl.invocation)) {
    return args.whorl as unknown as StoredRun & { concealed: boolean };
  }
  throw new WhorlError("BAD_ARTIFACT", `${path} was written by another version of whorl, and cannot be replayed.`, {
    hint: "Run the original command again.",
  });
}
