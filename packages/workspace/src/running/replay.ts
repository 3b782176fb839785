// The options that `retry` runs with: those that run_results.json holds, and the few that a retry may change.
import { existsSync } from "node:fs";
import type { SavedRun } from "@whorl/artifacts";
import {
  badUsage,
  type Environment,
  isObject,
  isSecretName,
  type JsonObject,
  MASKED,
  mappingText,
  parseVars,
  resolvePath,
  stringList,
} from "@whorl/core";
import type { Call } from "../call.ts";
import { LIST, type OptionTypes, SWITCH, TEXT, TYPES } from "../option-types.ts";
import type { CommandOptions } from "../options.ts";
import { warnErrorOptionsOf } from "../warnings/rules.ts";
import { DBT_ARGS, dbtKey, type StoredRun, storedRunOf } from "./stored-run.ts";

const DBT_COMMANDS = ["build", "run", "test", "seed", "snapshot", "compile", "clone", "run-operation"];
/** dbt stores more options than whorl writes for it. */
const REPLAYED_ARGS = {
  ...{ ...DBT_ARGS, eventTimeStart: TEXT, eventTimeEnd: TEXT, sample: TEXT, versionCheck: SWITCH },
  ...{ warnError: SWITCH, warnErrorOptions: TEXT, vars: TEXT },
} satisfies Partial<OptionTypes<CommandOptions>>;

/** The run of a run_results.json that dbt wrote. */
function fromDbt({ args, statuses, path }: SavedRun, { options, cwd }: Call): StoredRun {
  const command = String(args.which);
  if (!DBT_COMMANDS.includes(command)) throw badUsage(`${path} is from '${command}', which cannot be retried.`);
  const entries = Object.entries(REPLAYED_ARGS).map(([name, type]) => {
    const given = args[dbtKey(name)] ?? undefined;
    const value = type === LIST ? stringList(given) : isObject(given) ? JSON.stringify(given) : given;
    if (value === undefined || TYPES[type](value)) return [name, value];
    throw badUsage(`In ${path}, '${dbtKey(name)}' must be ${type}.`);
  });
  const stored: Partial<CommandOptions> = Object.fromEntries(entries);
  // dbt stores a secret var masked, and the mask is no value to build with.
  const vars = isObject(args.vars) ? args.vars : {};
  const secretVars = Object.keys(vars).filter((name) => JSON.stringify(vars[name]).includes(MASKED));
  return {
    invocation: {
      ...stored,
      ...{ command, projectDir: options.projectDir, cache: options.cache },
      profilesDir: stored.profilesDir && resolvePath(cwd, stored.profilesDir),
      warnErrorOptions: warnErrorOptionsOf(stored, {}),
    },
    ...{ concealed: secretVars.length > 0, secretVars, own: [...statuses.keys()] },
    ...{ macro: stringList(args.macro)[0], macroArgs: JSON.stringify(args.args ?? {}), sql: stringList(args.sql)[0] },
  };
}

/** Secret vars were not stored, so they must be given again. They then join the stored ones. */
function varsToReplay(stored: StoredRun, given: string | undefined, env: Environment): string | undefined {
  const { invocation, concealed, secretVars } = stored;
  if (!concealed) return given ?? invocation.vars;
  const refuse = (hint: string): never => {
    throw badUsage("The arguments of the last run held a secret, which was not stored.", hint);
  };
  if (invocation.command === "run-operation") refuse("Run the operation again.");
  const now = parseVars(given);
  const missing = (secretVars ?? []).filter((name) => !Object.hasOwn(now, name));
  if (given === undefined || missing.some((name) => isSecretName(name, env)))
    refuse(`Give --vars again${missing.length > 0 ? `, with ${missing.join(", ")}` : ""}.`);
  return secretVars ? mappingText({ ...parseVars(invocation.vars), ...now }) : given;
}

/** Paths are taken from this command, since a run may be retried from another checkout. */
export function replayOf(saved: SavedRun, call: Call, projectFlags: JsonObject): StoredRun {
  const stored = storedRunOf(saved) ?? fromDbt(saved, call);
  const [was, now] = [stored.invocation, call.options];
  for (const name of ["target", "profile"] as const) {
    if (now[name] === undefined || was[name] === undefined || now[name] === was[name]) continue;
    throw badUsage(`The last run used the ${name} '${was[name]}', so it cannot go on in '${now[name]}'.`);
  }
  // A waiver holds for one command, so the stored ones are dropped.
  const { projectDir, targetPath, logPath, cache, writeJson, waive, givenFlags } = now;
  const invocation: CommandOptions = {
    ...{ ...was, projectDir, targetPath, logPath, cache, writeJson, waive, givenFlags },
    profilesDir: now.profilesDir ?? (was.profilesDir && existsSync(was.profilesDir) ? was.profilesDir : undefined),
    target: was.target ?? now.target,
    profile: was.profile ?? now.profile,
    versionCheck: now.versionCheck ?? was.versionCheck,
    maximumSeedSizeMib: now.maximumSeedSizeMib ?? was.maximumSeedSizeMib,
    vars: varsToReplay(stored, now.vars, call.env),
    concurrency: now.concurrency ?? was.concurrency,
    fullRefresh: now.fullRefresh ?? was.fullRefresh,
    failFast: now.failFast ?? was.failFast,
    lockTimeout: now.lockTimeout ?? was.lockTimeout,
    isRetry: true,
    warnError: false,
    showAllDeprecations: now.showAllDeprecations,
    warnErrorOptions: warnErrorOptionsOf(now, projectFlags) ?? was.warnErrorOptions,
  };
  return { ...stored, invocation };
}
