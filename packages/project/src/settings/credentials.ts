// Tells the secret parts of a profile's output from those that templates may see.
import { isObject, type Json, type JsonObject } from "@whorl/core";

const SECRET_KEY =
  /^pass$|password|passphrase|secret$|secret_access_key|token$|private_key$|^authorization$|connection_string/i;
/** A password inside a URL, or a `password=…` or `…token=…` inside a connection string. */
const EMBEDDED = /:\/\/[^/:@\s]*:([^@\s]+)@|(?:password|token)\s*=\s*(?:'([^']+)'|([^\s&;']+))/gi;

export function secretsOf(value: Json | undefined, key = ""): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => secretsOf(item, key));
  if (isObject(value)) return Object.entries(value).flatMap(([name, item]) => secretsOf(item, name));
  if (typeof value !== "string" && typeof value !== "number") return [];
  if (SECRET_KEY.test(key)) return [String(value)];
  return [...String(value).matchAll(EMBEDDED)].map((match) => match[1] ?? match[2] ?? match[3] ?? "");
}

export function withoutCredentials(output: JsonObject): JsonObject {
  const strip = (value: Json | undefined): Json => {
    if (Array.isArray(value)) return value.map(strip);
    if (isObject(value)) return withoutCredentials(value);
    if (typeof value !== "string") return value ?? null;
    return secretsOf(value).reduce((text, secret) => text.replaceAll(secret, "*****"), value);
  };
  const open = Object.entries(output).filter(([key]) => !SECRET_KEY.test(key));
  return Object.fromEntries(open.map(([key, value]) => [key, strip(value)]));
}
