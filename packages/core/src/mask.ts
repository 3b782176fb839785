// Keeps secrets out of the text that whorl shows to people. For what programs read, see mask-data.ts.
import type { Environment } from "./host.ts";

export type Mask = (text: string) => string;

export const MASKED = "*****";
export const SECRET_PREFIX = "DBT_ENV_SECRET_";

export const ELLIPSIS = /(…|\.\.\.)/;
/** So many characters of a secret, or more, are not there by chance. */
const TELLING = 6;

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

/** A message may cut a long text short, and a secret with it: this masks its start before an ellipsis, and its end after one. */
function maskCutOff(text: string, secret: string): string {
  const pieces = text.split(ELLIPSIS);
  const lengths = Array.from(
    { length: pieces.length > 1 ? secret.length - TELLING : 0 },
    (_, at) => secret.length - 1 - at,
  );
  const masked = pieces.map((piece, at) => {
    const start = at < pieces.length - 1 && lengths.find((length) => piece.endsWith(secret.slice(0, length)));
    const rest = start ? piece.slice(0, -start) + MASKED : piece;
    const end = at > 0 && lengths.find((length) => rest.startsWith(secret.slice(-length)));
    return end ? MASKED + rest.slice(end) : rest;
  });
  return masked.join("");
}

/** Replaces the secret variables' values and `others` (a profile's passwords, the secrets in `--vars`). */
export function createMask(env: Environment, others: readonly string[] = []): Mask {
  const spellings = spellingsOf(secretValues(env, others));
  return (text) => spellings.reduce((masked, secret) => masked.replaceAll(secret, MASKED), text);
}

/** For messages: it also masks what is left of a secret that was cut short. */
export function createMessageMask(secrets: readonly string[]): Mask {
  const whole = createMask({}, secrets);
  return (text) => secrets.reduce(maskCutOff, whole(text));
}

/** For a message that may quote a connection string before its password is known: in a profile that cannot be read, say. */
export function maskPasswords(text: string): string {
  return text
    .replace(/(:\/\/[^/:@\s]*:)(?!\d+\/)[^\s"]+@/g, `$1${MASKED}@`)
    .replace(/(password|token|\bpass)([:=])(?![:=])('[^']*'|[^\s'"]+)/gi, `$1$2${MASKED}`);
}
