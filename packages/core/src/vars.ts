// The YAML text of `--vars` and `--args`. It is passed on as text, because JSON would turn 1.0 into 1.
import { WhorlError } from "./error.ts";
import { isObject, type JsonObject } from "./json.ts";
import { parseYaml } from "./yaml.ts";
import { isExactScalar } from "./yaml-scalars.ts";

function badMapping(flag: string, fault: string): WhorlError {
  const hint = `Write it as ${flag} '{name: value}', with a space after each colon.`;
  return new WhorlError("BAD_OPTION", `${flag} ${fault}`, { hint });
}

/** Its scalars are exact: see `YamlOptions`. An error does not quote the text, which may hold a secret. */
export function parseMapping(text: string | undefined, flag: string): JsonObject {
  const value = text ? (parseYaml(text, flag, { exact: true }).value ?? {}) : {};
  if (isObject(value) && !isExactScalar(value)) return value;
  const kind = typeof value === "string" ? "text" : Array.isArray(value) ? "a list" : "a single value";
  throw badMapping(flag, `must be a mapping, not ${kind}`);
}

/** Also refuses `{name:value}`, which YAML reads as one name with no value. */
export function parseVars(text: string | undefined): JsonObject {
  const vars = parseMapping(text, "--vars");
  const joined = Object.keys(vars).find((name) => vars[name] === null && /[:=]/.test(name));
  if (joined) throw badMapping("--vars", `gives no value for '${joined.split(/[:=]/)[0]}'`);
  return vars;
}

/** The reverse of `parseMapping`. JSON is YAML too, except that YAML would read a number such as 1e-7 as text. */
export function mappingText(mapping: object): string {
  return JSON.stringify(mapping, (_key, value: unknown) =>
    typeof value === "number" && String(value).includes("e") ? { $scalar: "float", text: String(value) } : value,
  );
}
