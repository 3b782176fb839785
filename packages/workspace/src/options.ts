// Resolves a command's options to an `Invocation`: what was given, then the project's `flags:`, then the default.
import { existsSync } from "node:fs";
import {
  badUsage,
  didYouMean,
  type IndirectSelection,
  type Invocation,
  type JsonObject,
  type ProjectOptions,
  resolvePath,
} from "@whorl/core";
import { fixedSample, overridesOf } from "@whorl/planner";
import { WarningRules, warnErrorOptionsOf } from "./warnings/rules.ts";

export interface CommandOptions
  extends ProjectOptions,
    Partial<Omit<Invocation, keyof ProjectOptions | "auditWarningsFail">> {
  readonly warnError?: boolean;
  readonly showAllDeprecations?: boolean;
  /** False writes no JSON artifacts. */
  readonly writeJson?: boolean;
  /** Records each node's decision in manifest.json. */
  readonly manifest?: boolean;
}

export const LOCK_TIMEOUT_SECONDS = 60;
const INDIRECT_SELECTIONS: readonly IndirectSelection[] = ["eager", "cautious", "buildable", "empty"];

const DEFAULTS = {
  ...{ select: [], exclude: [], resourceTypes: [], excludeResourceTypes: [], includeStaleUpstreams: false },
  ...{ defer: false, favorState: false, scripts: true, sqlAnalysis: true, reload: false, fullRefresh: false },
  ...{
    verify: false,
    empty: false,
    isRetry: false,
    storeFailures: false,
    waive: [],
    lockTimeout: LOCK_TIMEOUT_SECONDS,
  },
} satisfies Partial<Invocation>;

/** As in dbt, a state folder is relative to the project. If it exists only under `cwd`, that one is meant. */
export function stateFolder(path: string | undefined, projectDir: string, cwd: string): string | undefined {
  if (path === undefined) return undefined;
  return [resolvePath(projectDir, path), resolvePath(cwd, path)].find(existsSync) ?? resolvePath(projectDir, path);
}

/** All that a parse may depend on. It is cached across commands, so its templates must not see the other options. */
export function parseOptionsOf(options: CommandOptions): ProjectOptions {
  const { command, projectDir, profilesDir, profile, target, targetPath, logPath, vars, cache, versionCheck } = options;
  return {
    ...{ command, projectDir, profilesDir, profile, target, targetPath, logPath, vars, cache, versionCheck },
    maximumSeedSizeMib: options.maximumSeedSizeMib,
  };
}

function refuseContradictions(options: CommandOptions): void {
  const { defer, deferTo, deferSourcesTo, load, reload, eventTimeStart, eventTimeEnd } = options;
  if (defer && deferTo !== undefined) {
    throw badUsage("--defer and --defer-to cannot be used together.", "If DBT_DEFER is set, add --no-defer.");
  }
  if (options.cloneIncrementals && !defer && deferTo === undefined) {
    const hint = "Add --defer-to TARGET, or --defer with --state and its manifest's folder.";
    throw badUsage("--clone-incrementals needs a target to clone from.", hint);
  }
  if (reload && load === false) throw badUsage("--reload and --no-load cannot be used together.");
  if (deferSourcesTo !== undefined && (load || reload)) {
    throw badUsage("--defer-sources-to loads nothing, so it cannot be used with --load or --reload.");
  }
  if ((eventTimeStart === undefined) !== (eventTimeEnd === undefined)) {
    const hint = "Give both, or use --start-cursor-ts or --end-cursor-ts alone.";
    throw badUsage("--event-time-start and --event-time-end go together.", hint);
  }
  // Throws for a cursor bound that cannot be read, whatever is selected.
  const [backfill] = overridesOf(options);
  if (backfill && options.sample !== undefined) throw badUsage(`--sample cannot be used with ${backfill.flags}.`);
}

function indirectSelectionOf(projectFlags: JsonObject): IndirectSelection {
  const given = String(projectFlags.indirect_selection ?? "eager");
  const mode = INDIRECT_SELECTIONS.find((each) => each === given.toLowerCase());
  if (mode) return mode;
  const message = `indirect_selection must be one of ${INDIRECT_SELECTIONS.join(", ")}; not '${given}'.`;
  throw badUsage(message, didYouMean(given, INDIRECT_SELECTIONS));
}

export function invocationOf(options: CommandOptions, projectFlags: JsonObject, cwd: string): Invocation {
  refuseContradictions(options);
  const {
    warnError: _warnError,
    showAllDeprecations: _showAll,
    writeJson: _writeJson,
    manifest: _manifest,
    ...rest
  } = options;
  const given = Object.fromEntries(Object.entries(rest).filter(([, value]) => value !== undefined)) as typeof rest;
  const warnErrorOptions = warnErrorOptionsOf(options, projectFlags);
  return {
    ...DEFAULTS,
    tests: options.command !== "run",
    audits: options.command !== "run",
    force: options.command === "test",
    failFast: projectFlags.fail_fast === true,
    atomic: projectFlags.atomic === true && options.command !== "test",
    indirectSelection: indirectSelectionOf(projectFlags),
    ...given,
    state: stateFolder(options.state, options.projectDir, cwd),
    deferState: stateFolder(options.deferState, options.projectDir, cwd),
    sample: options.sample === undefined ? undefined : fixedSample(options.sample, Date.now()),
    warnErrorOptions,
    auditWarningsFail: new WarningRules(warnErrorOptions, projectFlags).ruleFor({ name: "LogTestResult" }) === "error",
  };
}
