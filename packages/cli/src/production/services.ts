// Wires the jobs package to the command line: the store, the printing of runs, and a warehouse for SQL values.
import { resolve } from "node:path";
import { type Environment, type QueryPort, WhorlError } from "@whorl/core";
import { openStore, type QueryRequest, type Services } from "@whorl/jobs";
import { type LoadedProfile, readProfile } from "@whorl/project";
import type { Context } from "../command.ts";
import { COMMANDS } from "../commands/index.ts";
import { badUsage } from "../flags/args.ts";
import { GLOBAL_FLAGS } from "../flags/global.ts";
import { parseCommandLine } from "../flags/parse.ts";
import { withReader } from "../workspace/warehouse.ts";
import { printRunEvent } from "./print-runs.ts";

const LOCK_TIMEOUT_SECONDS = 60;

/** `--project-dir` becomes the working folder of the services' host. */
export async function withServices<T>(context: Context, work: (services: Services) => Promise<T>): Promise<T> {
  const { args, host } = context;
  const env = stepEnvironment(context);
  const store = await openStore(host);
  try {
    return await work({
      host: { ...host, env, cwd: resolve(host.cwd, args.text("project-dir") ?? "") },
      store,
      checkCommand: async (command) => void (await parseCommandLine(command, COMMANDS, {})),
      emit: (event) => printRunEvent(event, context),
      withWarehouse,
    });
  } finally {
    await store.close();
  }
}

/** Global flags reach the steps as their variables, so that a step's own flag still wins. */
function stepEnvironment({ command, args, host }: Context): Environment {
  const lost = ["vars", "cache"].find((name) => args.values[name] !== undefined);
  if (lost) throw badUsage(`'${command}' cannot pass --${lost} on.`, "Put it in --args, or in the job's steps.");
  const env = { ...host.env };
  for (const [name, { env: variables = [] }] of Object.entries(GLOBAL_FLAGS)) {
    const value = args.values[name];
    const plain = variables.at(-1);
    if (value === undefined || plain === undefined) continue;
    for (const variable of variables) delete env[variable];
    env[plain] = name === "profiles-dir" ? resolve(host.cwd, String(value)) : String(value);
  }
  return env;
}

function withWarehouse<T>(request: QueryRequest, work: (port: QueryPort) => Promise<T>): Promise<T> {
  const { projectDir, env, signal } = request;
  const { target, profile } = profileFor(request);
  const options = { profile, projectDir, lockTimeout: LOCK_TIMEOUT_SECONDS, emit: (): void => {}, signal };
  return withReader(target.type, { cwd: projectDir, env }, options, work);
}

/** A profile may need, say for its schema, the very variable that is to be queried. Its name then stands in for it. */
function profileFor({ projectDir, env, pending, vars, ...given }: QueryRequest): LoadedProfile {
  const profilesDir = given.profilesDir ?? env.DBT_PROFILES_DIR;
  const options = {
    command: "execute",
    projectDir,
    profilesDir: profilesDir && resolve(projectDir, profilesDir),
    profile: given.profile ?? env.DBT_PROFILE,
    target: given.target ?? env.DBT_TARGET,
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
