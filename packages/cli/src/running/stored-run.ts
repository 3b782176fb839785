// The `args` of run_results.json: dbt's keys for other tools, and under `whorl` all that `retry` replays.
import type { ArtifactContext, SavedRun } from "@whorl/artifacts";
import {
  type Invocation,
  isObject,
  type Json,
  type JsonObject,
  MASKED,
  parseYaml,
  plainYaml,
  secretsBeneath,
  WhorlError,
} from "@whorl/core";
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

/** A stored run, and what was left out of it. */
export interface SavedInvocation extends StoredRun {
  /** Whether the vars or the macro's arguments held a secret. */
  readonly concealed?: boolean;
  /** The names of those vars. `invocation.vars` has the others. Absent where the text of `--vars` was masked instead. */
  readonly secretVars?: readonly string[];
}

export function mappingOf(text: string | undefined, flag: string): JsonObject {
  const value = text ? parseYaml(text, flag, { exact: true }).value : null;
  return isObject(value) ? value : {};
}

/** JSON, which reads as the same YAML but for a number such as 1e-7. */
export function yamlOf(mapping: JsonObject): string {
  const isTiny = (value: unknown): boolean => typeof value === "number" && String(value).includes("e");
  return JSON.stringify(mapping, (_key, value: unknown) =>
    isTiny(value) ? { $scalar: "float", text: String(value) } : value,
  );
}

/** The text of `--vars` or `--args`, split into what may be stored and the names of what may not. */
function split(
  text: string | undefined,
  flag: string,
  { env, dataMask }: ArtifactContext,
): { shown: Json; open?: string; secret: string[] } {
  const entries = Object.entries(mappingOf(text, flag));
  const isSecret = (name: string, value: Json | undefined): boolean => {
    const json = JSON.stringify(value);
    return secretsBeneath({ [name]: value }, env).length > 0 || dataMask.text(json) !== json;
  };
  const secret = entries.filter(([name, value]) => isSecret(name, value)).map(([name]) => name);
  const shown = plainYaml(
    Object.fromEntries(entries.map(([name, value]) => [name, secret.includes(name) ? MASKED : value])),
  );
  const isClean = text === undefined || (secret.length === 0 && dataMask.text(text) === text);
  const open = isClean ? text : yamlOf(Object.fromEntries(entries.filter(([name]) => !secret.includes(name))));
  return { shown, open, secret };
}

export function argsToStore(
  { invocation, origin, project }: Workspace,
  rest: Omit<StoredRun, "invocation"> = {},
): JsonObject {
  const [vars, macroArgs] = [split(invocation.vars, "--vars", origin), split(rest.macroArgs, "--args", origin)];
  const stored: SavedInvocation = {
    ...rest,
    invocation: { ...invocation, target: project.target.name, vars: vars.open },
    macroArgs: macroArgs.open,
    concealed: vars.secret.length + macroArgs.secret.length > 0,
    secretVars: vars.secret,
  };
  return {
    which: invocation.command.split(" ").at(-1),
    project_dir: invocation.projectDir,
    profiles_dir: invocation.profilesDir,
    profile: invocation.profile,
    target: invocation.target,
    target_path: invocation.targetPath,
    log_path: project.logPath,
    vars: vars.shown,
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
    args: rest.macro && macroArgs.shown,
    whorl: { version: VERSION, ...stored } as unknown as JsonObject,
  };
}

/** Undefined where dbt wrote the file. */
export function storedRunOf({ args, path }: SavedRun): SavedInvocation | undefined {
  if (args.whorl === undefined) return undefined;
  if (isObject(args.whorl) && args.whorl.version === VERSION && isObject(args.whorl.invocation)) {
    return args.whorl as unknown as SavedInvocation;
  }
  throw new WhorlError("BAD_ARTIFACT", `${path} was written by another version of whorl, and cannot be replayed.`, {
    hint: "Run the original command again.",
  });
}
