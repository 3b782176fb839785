// The environment variables of a run's steps: those of .env, then the host's, then env.yml's, then the run's own.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  createMask,
  DOT_ENV,
  type Environment,
  messageOf,
  type ResultSet,
  resolvePath,
  SECRET_PREFIX,
  WhorlError,
  withDotEnv,
} from "@whorl/core";
import type { ConnectionFlags } from "../config/command.ts";
import {
  ENV_FILE,
  type EnvFile,
  type NamedEnvironment,
  readEnvFile,
  type Secret,
  selectEnvironment,
} from "../config/env-file.ts";
import type { TextWithPlace } from "../config/section.ts";
import { renderText, sqlOf } from "../config/template.ts";
import { refuse } from "../config/values.ts";
import type { ProfileRequest, QueryRequest, RunPlan, Services } from "./plan.ts";

export interface Variables {
  /** The environment that was chosen. */
  readonly name: string | undefined;
  /** Every value but those that SQL gives. */
  readonly env: Environment;
  readonly queries: ReadonlyMap<string, TextWithPlace>;
}

/** The variables that choose a target or a profile. One that is not set is there as undefined, and so unsets another's. */
export function targetVariables(env: Environment): Environment {
  const names = ["DBT_TARGET", "DBT_ENGINE_TARGET", "DBT_PROFILE", "DBT_ENGINE_PROFILE"];
  return Object.fromEntries(names.map((name) => [name, env[name]]));
}

/** The target and the profile: those of the flags, or else those that the variables choose. */
export function chosenBy(flags: ConnectionFlags, env: Environment): Pick<ConnectionFlags, "target" | "profile"> {
  return {
    target: flags.target ?? (env.DBT_ENGINE_TARGET || env.DBT_TARGET || undefined),
    profile: flags.profile ?? (env.DBT_ENGINE_PROFILE || env.DBT_PROFILE || undefined),
  };
}

function nearest(file: string, projectDir: string, plan: RunPlan): string {
  return existsSync(join(projectDir, file)) ? projectDir : (plan.fallbackDir ?? projectDir);
}

/** Reads and checks everything that needs no warehouse. */
export function readVariables(plan: RunPlan, projectDir: string, host: Services["host"]): Variables {
  const chosen = selectEnvironment(readEnvFile(nearest(ENV_FILE, projectDir, plan)), plan.environment);
  const base = withDotEnv(host.env, join(nearest(DOT_ENV, projectDir, plan), DOT_ENV)).env;
  const env = { ...inherited(plan, projectDir, { ...host, env: base }), ...secretValues(chosen, plan, base) };
  const queries = new Map<string, TextWithPlace>();
  for (const [name, { value, place }] of chosen?.variables ?? []) {
    if (plan.envVars.has(name)) continue;
    clearOtherSpelling(env, queries, name);
    const sql = sqlOf(value);
    if (sql) queries.set(name, { value: sql, place });
    else env[name] = renderText(value, place, base);
  }
  for (const [name, value] of plan.envVars) {
    if (chosen?.secrets.some((secret) => secret.name === name)) {
      refuse(`${name} is a secret of the environment '${chosen.name}', and cannot be overridden.`);
    }
    clearOtherSpelling(env, queries, name);
    const sql = sqlOf(value);
    if (sql) queries.set(name, { value: sql });
    else env[name] = value;
  }
  // A retry goes on with the values that the earlier steps had, such as the date of the run.
  for (const [name, value] of Object.entries(plan.settings?.queried ?? {})) if (queries.delete(name)) env[name] = value;
  const destination = plan.settings?.destination;
  return { name: chosen?.name, env: { ...env, ...(destination && targetVariables(destination.variables)) }, queries };
}

/** DBT_ENGINE_TARGET beats DBT_TARGET, so setting one spelling must clear the other, or an inherited value could win. */
function clearOtherSpelling(
  env: Record<string, string | undefined>,
  queries: Map<string, TextWithPlace>,
  name: string,
): void {
  const other = name.replace(/^DBT_/, "DBT_ENGINE_");
  delete env[other];
  queries.delete(other);
}

/** As much of the steps' variables as is known before the project is fetched. */
export function knownVariables(plan: RunPlan, host: Services["host"]): Environment {
  try {
    return readVariables(plan, plan.source.kind === "repository" ? plan.baseDir : plan.source.dir, host).env;
  } catch {
    // The first step reads the variables again, and reports the fault.
    return host.env;
  }
}

/** Whether words that are to be stored hold a secret of the host, of env.yml or of the profile. */
export function holdsSecret(
  words: readonly string[],
  request: Omit<ProfileRequest, "pending"> & { readonly dataDir: string },
  { profileSecrets }: Services,
): boolean {
  const { projectDir, dataDir, env } = request;
  const envFile = readEnvFile(projectDir);
  const mask = createMask(env, [
    ...readableSecrets(envFile, dataDir, env),
    ...(profileSecrets?.({ ...request, pending: [] }) ?? []),
  ]);
  // A var that is named like a secret is one.
  const names = [SECRET_PREFIX, ...envFile.environments.flatMap(({ secrets }) => secrets.map(({ name }) => name))];
  return words.some((text) => mask(text) !== text || names.some((name) => text.includes(name)));
}

/** The values of those secrets of any environment that can be read here. */
function readableSecrets({ environments }: EnvFile, dataDir: string, env: Environment): string[] {
  return environments
    .flatMap(({ secrets }) => secrets)
    .flatMap((secret) => {
      try {
        return readSecret(secret, dataDir, env);
      } catch (error) {
        if (error instanceof WhorlError) return [];
        throw error;
      }
    });
}

function inherited(
  plan: RunPlan,
  projectDir: string,
  { env, cwd }: Services["host"],
): Record<string, string | undefined> {
  const profiles = nearest("profiles.yml", projectDir, plan);
  const beside = profiles !== projectDir && existsSync(join(profiles, "profiles.yml")) ? profiles : undefined;
  const { source } = plan;
  return {
    ...env,
    DBT_PROJECT_DIR: undefined,
    DBT_ENGINE_PROJECT_DIR: undefined,
    DBT_PROFILES_DIR: env.DBT_PROFILES_DIR ? resolvePath(cwd, env.DBT_PROFILES_DIR) : beside,
    // It has been read. From the copy, a step could find that of a folder above WHORL_HOME.
    WHORL_NO_DOTENV: "1",
    // A step then prints no command that would work only in its copy.
    WHORL_STEP: "1",
    WHORL_DATA_DIR: plan.dataDir,
    WHORL_COPIED_FROM: source.kind === "repository" ? undefined : source.origin,
    // A copy has no repository. The folder that a project was deployed from may have moved on since.
    WHORL_GIT_FOLDER: source.kind === "repository" ? undefined : source.version === undefined ? source.origin : "",
    WHORL_DBT_VERSION: plan.dbtVersion ?? env.WHORL_DBT_VERSION,
    WHORL_ALLOWED_HOSTS: plan.allowedHosts?.join(",") ?? env.WHORL_ALLOWED_HOSTS,
  };
}

function secretValues(chosen: NamedEnvironment | undefined, plan: RunPlan, env: Environment): Environment {
  const secrets = chosen?.secrets ?? [];
  const names = [env.WHORL_SECRET_NAMES, ...secrets.map(({ name }) => name)];
  return {
    ...Object.fromEntries(secrets.map((secret) => [secret.name, readSecret(secret, plan.dataDir, env)])),
    WHORL_SECRET_NAMES: names.filter(Boolean).join(","),
  };
}

function readSecret({ name, from, source, place }: Secret, dataDir: string, env: Environment): string {
  const missing = (cause: string): never => {
    throw new WhorlError("MISSING_SECRET", `The secret ${name} has no value: ${cause}.`, { place });
  };
  if (from === "env") return env[source] || missing(`the variable ${source} is not set`);
  let text: string;
  try {
    text = readFileSync(resolvePath(dataDir, source), "utf8");
  } catch (error) {
    return missing(messageOf(error));
  }
  return text.replace(/^\uFEFF|\r?\n$/g, "") || missing(`${source} is empty`);
}

/** Adds the values that SQL gives. The connection is closed again before any step opens its own. */
export async function withQueried(
  { env, queries }: Variables,
  request: Omit<QueryRequest, "env" | "pending">,
  services: Services,
): Promise<Environment> {
  if (queries.size === 0) return env;
  return services.withWarehouse({ ...request, env, pending: [...queries.keys()] }, async (port) => {
    const all = { ...env };
    for (const [name, { value, place }] of queries) {
      try {
        all[name] = oneTextCell(await port.query(value));
      } catch (error) {
        throw new WhorlError("BAD_SQL_VALUE", `The query for ${name} failed: ${messageOf(error)}`, { place });
      }
    }
    return all;
  });
}

function oneTextCell({ rows, columns }: ResultSet): string {
  if (rows.length !== 1 || columns.length !== 1) {
    throw new Error(`it must give one cell, but gave ${rows.length} row(s) of ${columns.length} column(s).`);
  }
  const cell = rows[0]?.[0];
  if (typeof cell === "string") return cell;
  throw new Error(cell === null ? "it gave null." : "it must give text; cast its value to varchar.");
}
