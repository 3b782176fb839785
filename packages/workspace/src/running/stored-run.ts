// Writes a run's artifacts. The `args` of run_results.json has dbt's keys for other tools, and under `whorl` all that
// `retry` replays.
import { type ArtifactContext, type SavedRun, writeRunResults, writeSqlFiles } from "@whorl/artifacts";
import {
  commonArguments,
  type Invocation,
  isObject,
  type Json,
  type JsonObject,
  MASKED,
  mappingText,
  type NodeResult,
  parseMapping,
  plainYaml,
  secretsBeneath,
  WhorlError,
} from "@whorl/core";
import { LIST, type OptionTypes, SWITCH, TEXT } from "../option-types.ts";
import type { CommandOptions } from "../options.ts";
import type { Workspace } from "../workspace.ts";
import { writeEach } from "./writing-files.ts";

const VERSION = 1;

/** The options that dbt stores as whorl has them. */
export const DBT_ARGS = {
  ...{ projectDir: TEXT, profilesDir: TEXT, profile: TEXT, target: TEXT, targetPath: TEXT },
  ...{ select: LIST, exclude: LIST, selector: TEXT, indirectSelection: TEXT },
  ...{ state: TEXT, defer: SWITCH, deferState: TEXT, favorState: SWITCH },
  ...{ fullRefresh: SWITCH, empty: SWITCH, failFast: SWITCH, storeFailures: SWITCH },
  concurrency: "a whole number above 0",
} satisfies Partial<OptionTypes<Invocation>>;
const OMITTED_WHEN_OFF = ["full_refresh", "empty", "fail_fast", "store_failures"];

export function dbtKey(option: string): string {
  return option === "concurrency" ? "threads" : option.replace(/[A-Z]/g, "_$&").toLowerCase();
}

/** For `run-operation`: a macro with the YAML text of its arguments, or else a template of SQL. */
export interface Operation {
  readonly macro?: string;
  readonly macroArgs?: string;
  readonly sql?: string;
}

/** What a retry needs beside the invocation. */
interface RunDetails extends Operation {
  /** The nodes of the first selection. Under deferral, a retry must go on reading them from this target. */
  readonly own?: readonly string[];
  /** For `clone`. */
  readonly link?: boolean;
}

export interface StoredRun extends RunDetails {
  readonly invocation: CommandOptions;
  /** Whether the vars, the macro's arguments or the SQL held a secret. */
  readonly concealed?: boolean;
  /** The names of those vars. `invocation.vars` has the others. Absent where the text of `--vars` was masked instead. */
  readonly secretVars?: readonly string[];
}

/** `--vars` or `--args`: as a mapping with its secrets masked, as text without them, and their names. */
function splitSecrets(
  text: string | undefined,
  flag: string,
  { env, dataMask }: ArtifactContext,
): { masked: Json; text?: string; names: string[] } {
  const entries = Object.entries(parseMapping(text, flag));
  const isSecret = ([name, value]: (typeof entries)[number]): boolean => {
    const json = JSON.stringify(value);
    return secretsBeneath({ [name]: value }, env).length > 0 || dataMask.text(json) !== json;
  };
  const names = entries.filter(isSecret).map(([name]) => name);
  const masked = Object.fromEntries(entries.map(([name, value]) => [name, names.includes(name) ? MASKED : value]));
  const isClean = text === undefined || (names.length === 0 && dataMask.text(text) === text);
  const others = Object.fromEntries(entries.filter(([name]) => !names.includes(name)));
  return { masked: plainYaml(masked), text: isClean ? text : mappingText(others), names };
}

function argsToStore({ invocation, artifacts, project, call }: Workspace, details: RunDetails): JsonObject {
  const vars = splitSecrets(invocation.vars, "--vars", artifacts);
  const macroArgs = splitSecrets(details.macroArgs, "--args", artifacts);
  const sql = details.sql && artifacts.mask(details.sql);
  const own = details.own && [...new Set([...(call.firstSelection ?? []), ...details.own])];
  const stored: StoredRun = {
    ...details,
    own: invocation.defer || invocation.deferTo !== undefined ? own : undefined,
    invocation: { ...invocation, target: project.target.name, vars: vars.text, givenFlags: undefined },
    macroArgs: macroArgs.text,
    sql,
    concealed: vars.names.length + macroArgs.names.length > 0 || sql !== details.sql,
    secretVars: vars.names,
  };
  const asInDbt = Object.keys(DBT_ARGS)
    .map((name) => [dbtKey(name), invocation[name as keyof typeof DBT_ARGS]] as const)
    .filter(([key, value]) => value || !OMITTED_WHEN_OFF.includes(key));
  return {
    ...artifacts.dataMask.value(
      commonArguments({ ...invocation, givenFlags: { ...invocation.givenFlags, args: undefined } }, project.flags),
    ),
    which: invocation.command.split(" ").at(-1),
    ...Object.fromEntries(asInDbt),
    ...{ log_path: project.logPath, vars: vars.masked, macro: details.macro, args: details.macro && macroArgs.masked },
    sql,
    whorl: { version: VERSION, ...stored } as unknown as JsonObject,
  };
}

/** The SQL of `results` goes into the manifest and into files. run_results.json has those that are `listed`. */
export function artifactWrites(
  ws: Workspace,
  results: readonly NodeResult[],
  details: RunDetails,
  listed: readonly NodeResult[] = results,
): Record<string, () => void> {
  return {
    "run_results.json"() {
      if (ws.writesJson) writeRunResults(ws.artifacts, listed, argsToStore(ws, details));
    },
    "manifest.json": () => ws.writeManifest(results),
    "the SQL files": () => writeSqlFiles(ws.artifacts, results, ws.settings.cache, ws.hash),
  };
}

export function writeArtifacts(
  ws: Workspace,
  results: readonly NodeResult[],
  details: RunDetails = {},
  listed: readonly NodeResult[] = results,
): void {
  writeEach(ws, artifactWrites(ws, results, details, listed));
}

/** Undefined where dbt wrote the file. */
export function storedRunOf({ args: { whorl }, path }: SavedRun): StoredRun | undefined {
  if (whorl === undefined) return undefined;
  if (isObject(whorl) && whorl.version === VERSION && isObject(whorl.invocation)) return whorl as unknown as StoredRun;
  throw new WhorlError("BAD_ARTIFACT", `${path} was written by another version of whorl, and cannot be replayed.`, {
    hint: "Run the original command again.",
  });
}
