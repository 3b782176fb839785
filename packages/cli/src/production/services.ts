// Wires the jobs package to the command line: the store, the printing of runs, and a warehouse for SQL values.
import {
  badUsage,
  createMask,
  type Environment,
  findDotEnv,
  type Host,
  type QueryPort,
  resolvePath,
  WhorlError,
  withDotEnv,
} from "@whorl/core";
import { openStore, type ProfileRequest, type QueryRequest, type Services } from "@whorl/jobs";
import { type LoadedProfile, readProfile } from "@whorl/project";
import type { Context } from "../command.ts";
import { COMMANDS } from "../commands/index.ts";
import { flagValues } from "../flags/args.ts";
import { GLOBAL_FLAGS } from "../flags/global.ts";
import { parseCommandLine } from "../flags/parse.ts";
import { printRunEvent } from "./print-runs.ts";
import { flagsOfStep, runFlags } from "./step-flags.ts";

/** `--project-dir` becomes the working folder of the services' host. */
export async function withServices<T>(context: Context<object>, work: (services: Services) => Promise<T>): Promise<T> {
  const { args, host } = context;
  const env = stepEnvironment(host);
  const store = await openStore(host);
  try {
    return await work({
      host: { ...host, env, cwd: resolvePath(host.cwd, args.projectDir ?? "") },
      currentEnv: () =>
        stepEnvironment({ ...host, env: withDotEnv(host.shellEnv ?? host.env, findDotEnv(host.cwd)).env }),
      store,
      checkCommand: async (command) => checkStep(command),
      emit: (event) => printRunEvent(event, context),
      flags: runFlags(context),
      flagsOf: flagsOfStep,
      profileSecrets: (request) => profileIfReadable(request)?.secrets ?? [],
      targetOf: (request) => profileIfReadable(request)?.target.name,
      withWarehouse,
    });
  } finally {
    await store.close();
  }
}

function checkStep(command: readonly string[]): void {
  const line = parseCommandLine(command, COMMANDS, {});
  if (line.kind === "command" && "watch" in line.args && line.args.watch)
    throw badUsage("A step cannot have --watch, since it would never end.");
}

/** A relative DBT_PROFILES_DIR starts at the working folder, which is neither a step's nor `--project-dir`. */
function stepEnvironment({ cwd, env }: Host): Environment {
  const dir = env.DBT_ENGINE_PROFILES_DIR || env.DBT_PROFILES_DIR;
  return { ...env, DBT_ENGINE_PROFILES_DIR: undefined, DBT_PROFILES_DIR: dir && resolvePath(cwd, dir) };
}

async function withWarehouse<T>(request: QueryRequest, work: (port: QueryPort) => Promise<T>): Promise<T> {
  const found = profileFor(request);
  const { withReader } = await import("@whorl/workspace/connect");
  try {
    return await withReader({ ...request, ...found, cwd: request.projectDir, emit: () => {} }, work);
  } catch (error) {
    if (!(error instanceof WhorlError)) throw error;
    // The message goes into the run's log, and only the profile knows its passwords.
    const message = createMask(request.env, found.secrets)(error.message);
    throw new WhorlError(error.code, message, { place: error.place, hint: error.hint });
  }
}

/** Undefined where the profile cannot be read yet: its variables may be set only where the project runs. */
function profileIfReadable(request: ProfileRequest): LoadedProfile | undefined {
  try {
    return profileFor(request);
  } catch (error) {
    if (error instanceof WhorlError) return undefined;
    throw error;
  }
}

/** A profile may need, say for its schema, the very variable that is to be queried. Its name then stands in for it. */
function profileFor({ projectDir, env, pending, vars, ...given }: ProfileRequest): LoadedProfile {
  const variables = flagValues(GLOBAL_FLAGS, {}, env);
  const profilesDir = given.profilesDir ?? variables.profilesDir;
  const options = {
    command: "execute",
    projectDir,
    profilesDir: profilesDir && resolvePath(projectDir, profilesDir),
    profile: given.profile ?? variables.profile,
    target: given.target ?? variables.target,
    vars,
    cache: false,
  };
  const standIns: Record<string, string> = {};
  for (;;) {
    try {
      return readProfile(options, { ...standIns, ...env });
    } catch (error) {
      const words = error instanceof WhorlError ? error.message.split(/\W+/) : [];
      const needed = pending.find((name) => words.includes(name) && !(name in standIns));
      if (!needed) throw error;
      standIns[needed] = needed.toLowerCase();
    }
  }
}
