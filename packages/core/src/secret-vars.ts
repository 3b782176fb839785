// The secrets in `--vars` and `--args`: as in dbt, the values of the keys that are named like secret variables,
// and the values of secret variables that a shell has put there.
import { WhorlError } from "./error.ts";
import type { Environment } from "./host.ts";
import { isObject, type Json } from "./json.ts";
import { isSecretName, SECRET_PREFIX, secretValues } from "./mask.ts";
import { isCommonText } from "./mask-data.ts";
import { parseMapping } from "./vars.ts";
import { isExactScalar } from "./yaml-scalars.ts";

/** Whether a text, which need not be sound YAML, has the name of a secret in it. */
export function namesSecret(text: string, env: Environment): boolean {
  const names = [SECRET_PREFIX, ...(env.WHORL_SECRET_NAMES ?? "").split(",")];
  return names.some((name) => name !== "" && text.includes(name));
}

/** The texts and numbers beneath each key that is named like a secret, at any depth. */
export function secretsBeneath(value: Json | undefined, env: Environment, isSecret: boolean = false): string[] {
  if (isExactScalar(value)) return isSecret ? [value.text] : [];
  if (Array.isArray(value)) return value.flatMap((item) => secretsBeneath(item, env, isSecret));
  if (isObject(value))
    return Object.entries(value).flatMap(([key, item]) =>
      secretsBeneath(item, env, isSecret || isSecretName(key, env)),
    );
  return isSecret && (typeof value === "string" || typeof value === "number") ? [String(value)] : [];
}

function namedSecrets(text: string, env: Environment): string[] {
  if (!namesSecret(text, env)) return [];
  try {
    return secretsBeneath(parseMapping(text, "--vars"), env);
  } catch (error) {
    // The command reports it, and stops before any value is used.
    if (error instanceof WhorlError) return [];
    throw error;
  }
}

/** What to mask, given the YAML text of the flag. A template or an engine may trim a value, or change its case. */
export function secretsInVars(text: string | undefined, env: Environment): string[] {
  if (!text) return [];
  const passed = secretValues(env).filter((secret) => !isCommonText(secret) && text.includes(secret));
  const values = [...namedSecrets(text, env), ...passed];
  const rare = values
    .flatMap((value) => value.split("\n").map((line) => line.trim()))
    .filter((line) => !isCommonText(line));
  return [...values, ...rare.flatMap((line) => [line, line.toLowerCase(), line.toUpperCase()])];
}
