// Keeps secrets out of the text that whorl shows to people. For what programs read, see mask-data.ts.
import type { Environment } from "./host.ts";

export type Mask = (text: string) => string;

export const MASKED = "*****";
export const SECRET_PREFIX = "DBT_ENV_SECRET_";

/** Whether a variable is a secret: by its prefix, or because `WHORL_SECRET_NAMES` lists it. */
export function isSecretName(name: string, env: Environment): boolean {
  return name.startsWith(SECRET_PREFIX) || (env.WHORL_SECRET_NAMES ?? "").split(",").includes(name);
}

/** The values of the secret variables, and `others`. */
export function secretValues(env: Environment, others: readonly string[] = []): string[] {
  const values = Object.keys(env).flatMap((name) => (isSecretName(name, env) ? [env[name] ?? ""] : []));
  return [...values, ...others].filter((value) => value.trim() !== "");
}

/** Each secret as it is, and as JSON, a URL and SQL escape it. The longest come first. */
export function spellingsOf(secrets: readonly string[]): string[] {
  const spellings = secrets.flatMap((value) => [
    value,
    JSON.stringify(value).slice(1, -1),
    encodeURIComponent(value),
    value.replaceAll("'", "''"),
  ]);
  return [...new Set(spellings)].sort((a, b) => b.length - a.length);
}

/** Replaces the secret variables' values and `others` (a profile's passwords, the secrets in `--vars`). */
export function createMask(env: Environment, others: readonly string[] = []): Mask {
  const spellings = spellingsOf(secretValues(env, others));
  return (text) => spellings.reduce((masked, secret) => masked.replaceAll(secret, MASKED), text);
}

/** For a message that may quote a connection string before its password is known: in a profile that cannot be read, say. */
export function maskPasswords(text: string): string {
  return text
    .replace(/(:\/\/[^/:@\s]*:)(?!\d+\/)[^\s"]+@/g, `$1${MASKED}@`)
    .replace(/(password|token)([:=])(?![:=])('[^']*'|[^\s'"]+)/gi, `$1$2${MASKED}`);
}
