// Keeps secrets out of all that whorl prints or stores.
import type { Environment } from "./host.ts";

export type Mask = (text: string) => string;

export const MASKED = "*****";
export const SECRET_PREFIX = "DBT_ENV_SECRET_";

/** Whether a variable is a secret: by its prefix, or because `WHORL_SECRET_NAMES` lists it. */
export function isSecretName(name: string, env: Environment): boolean {
  return name.startsWith(SECRET_PREFIX) || (env.WHORL_SECRET_NAMES ?? "").split(",").includes(name);
}

/** Replaces the secret variables' values and `others` (a profile's passwords), also where JSON, a URL or SQL escapes them. */
export function createMask(env: Environment, others: readonly string[] = []): Mask {
  const values = Object.keys(env).flatMap((name) => (isSecretName(name, env) ? [env[name] ?? ""] : []));
  const spellings = [...values, ...others]
    .filter((value) => value.trim() !== "")
    .flatMap((value) => [
      value,
      JSON.stringify(value).slice(1, -1),
      encodeURIComponent(value),
      value.replaceAll("'", "''"),
    ]);
  const longestFirst = [...new Set(spellings)].sort((a, b) => b.length - a.length);
  return (text) => longestFirst.reduce((masked, secret) => masked.replaceAll(secret, MASKED), text);
}
