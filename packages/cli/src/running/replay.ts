// What `retry` runs: the invocation that run_results.json holds, over the nodes that did not get through.
import { existsSync } from "node:fs";
import type { SavedRun } from "@whorl/artifacts";
import {
  type Environment,
  type Invocation,
  isCheck,
  isObject,
  isSecretName,
  type JsonObject,
  MASKED,
  type Project,
  stringList,
} from "@whorl/core";
import type { Context } from "../command.ts";
import { Args, badUsage, flagValues } from "../flags/args.ts";
import { GLOBAL_FLAGS } from "../flags/global.ts";
import { invocationOf } from "../flags/invocation.ts";
import { BUILD_FLAGS } from "../flags/shared.ts";
import { mappingOf, type SavedInvocation, type StoredRun, storedRunOf, yamlOf } from "./stored-run.ts";

const UNFINISHED = ["error", "fail", "skipped", "runtime error", "partial success"];
const DBT_COMMANDS = ["build", "run", "test", "seed", "snapshot", "compile", "clone", "run-operation"];
const DBT_NAMES: Readonly<Record<string, string>> = {
  concurrency: "threads",
  "resource-type": "resource_types",
  "exclude-resource-type": "exclude_resource_types",
};

/** dbt stores its flags under their own names, so they can be read as if they had been typed. */
function fromDbt({ args: stored, statuses, path }: SavedRun, context: Context): SavedInvocation {
  const command = String(stored.which);
  if (!DBT_COMMANDS.includes(command)) throw badUsage(`${path} is from '${command}', which cannot be retried.`);
  const flags = { ...GLOBAL_FLAGS, ...BUILD_FLAGS };
  const typed = (name: string): unknown => {
    const value = stored[DBT_NAMES[name] ?? name.replaceAll("-", "_")];
    if (Array.isArray(value) && value.length === 0) return undefined;
    return isObject(value) ? JSON.stringify(value) : value;
  };
  const args = new Args(
    flagValues(flags, Object.fromEntries(Object.keys(flags).map((name) => [name, typed(name)])), {}),
  );
  // dbt masks a secret var, and the mask is no value to build with.
  const vars = isObject(stored.vars) ? stored.vars : {};
  const secretVars = Object.keys(vars).filter((name) => JSON.stringify(vars[name]).includes(MASKED));
  return {
    concealed: secretVars.length > 0,
    secretVars,
    invocation: invocationOf({ ...context, command, args }, {}),
    own: [...statuses.keys()],
    macro: stringList(stored.macro)[0],
    macroArgs: JSON.stringify(stored.args ?? {}),
  };
}

/** Secret vars have to be given again, and then join the others. One that is named like a secret cannot be left out. */
function varsToReplay(stored: SavedInvocation, given: string | undefined, env: Environment): string | undefined {
  const { invocation, concealed, secretVars, macro } = stored;
  if (!concealed) return given ?? invocation.vars;
  const refuse = (hint: string): never => {
    throw badUsage("The arguments of the last run held a secret, which was not stored.", hint);
  };
  if (macro !== undefined) refuse("Run the operation again.");
  const now = mappingOf(given, "--vars");
  const missing = (secretVars ?? []).filter((name) => !Object.hasOwn(now, name));
  if (given === undefined || missing.some((name) => isSecretName(name, env)))
    refuse(`Give --vars again${missing.length > 0 ? `, with ${missing.join(", ")}` : ""}.`);
  return secretVars ? yamlOf({ ...mappingOf(invocation.vars, "--vars"), ...now }) : given;
}

/** Where files are is as this command says, since the run may be retried from another checkout. */
export function replayOf(saved: SavedRun, context: Context, projectFlags: JsonObject): StoredRun {
  const { args } = context;
  const stored = storedRunOf(saved) ?? fromDbt(saved, context);
  const [was, now] = [stored.invocation, invocationOf(context, projectFlags)];
  for (const name of ["target", "profile"] as const) {
    if (now[name] === undefined || was[name] === undefined || now[name] === was[name]) continue;
    throw badUsage(`The last run used the ${name} '${was[name]}', so it cannot go on in '${now[name]}'.`);
  }
  const strict = now.warnErrorOptions === undefined ? was : now;
  const invocation: Invocation = {
    ...was,
    projectDir: now.projectDir,
    profilesDir: now.profilesDir ?? (was.profilesDir && existsSync(was.profilesDir) ? was.profilesDir : undefined),
    target: was.target ?? now.target,
    profile: was.profile ?? now.profile,
    targetPath: now.targetPath,
    logPath: now.logPath,
    cache: now.cache,
    versionCheck: now.versionCheck ?? was.versionCheck,
    vars: varsToReplay(stored, now.vars, context.host.env),
    concurrency: now.concurrency ?? was.concurrency,
    fullRefresh: args.boolean("full-refresh") ?? was.fullRefresh,
    failFast: args.boolean("fail-fast") ?? was.failFast,
    lockTimeout: args.integer("lock-timeout") ?? was.lockTimeout,
    warnErrorOptions: strict.warnErrorOptions,
    auditWarningsFail: strict.auditWarningsFail,
    // A waiver holds for one command.
    waive: now.waive,
  };
  return { ...stored, invocation };
}

export function isUnfinished(status: string, { auditWarningsFail }: Invocation): boolean {
  return UNFINISHED.includes(status) || (auditWarningsFail && status === "warn");
}

/** A node is built again behind all its checks, so those that passed the first time run too. */
export function nodesToRetry({ statuses }: SavedRun, invocation: Invocation, { nodes }: Project): Set<string> {
  const known = [...statuses.keys()]
    .flatMap((id) => nodes.get(id) ?? [])
    .filter((node) => node.resource_type !== "operation");
  const unfinished = (id: string): boolean => isUnfinished(statuses.get(id) ?? "", invocation);
  const again = known.filter(
    (node) => unfinished(node.unique_id) || (isCheck(node) && node.depends_on.nodes.some(unfinished)),
  );
  return new Set(again.map((node) => node.unique_id));
}
