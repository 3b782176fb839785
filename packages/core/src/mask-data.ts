// Keeps secrets out of what programs read (artifacts, JSON output, compiled SQL), and leaves every name whole.
//
// A secret such as `prod`, `1` or `pass` is also spelt by chance: in a schema's name, a hash, a status. So a secret that
// the project shows anyway is left alone, and a short one is looked for only in free text.
import { isObject } from "./json.ts";
import { createMask, createMessageMask, ELLIPSIS, MASKED, type Mask, spellingsOf } from "./mask.ts";

export interface DataMask {
  /** For SQL, and other free text. */
  readonly text: Mask;
  /** `JSON.stringify`, without the secrets. */
  json(value: unknown): string;
  /** Plain data without the secrets. Where it has none, it is given back as it is. */
  value<T>(value: T): T;
  /** For a command's output, which may be JSON, or lines of it. Its layout and its numerals are kept. */
  readonly output: Mask;
}

/** The keys beneath which a template's result, a message or a query's rows can stand. */
const FREE_TEXT: ReadonlySet<string> = new Set([
  ...["config", "unrendered_config", "meta", "description", "block_contents", "external", "url", "facts", "overview"],
  ...["compiled", "compiled_code", "sql", "previous_sql", "statements", "query", "loaded_at_query", "filter"],
  ...["msg", "message", "reasons", "cause", "cure", "show", "preview"],
]);
const LITERAL = /"(?:[^"\\]|\\.)*"(\s*:)?|-?\d[\d.eE+-]*/g;

/** Whether text may well spell this secret by chance. */
export function isCommonText(secret: string): boolean {
  return /^(.{0,7}|[a-z_]{8,12})$/s.test(secret);
}

/** The values of a JSON text, or of each of its lines. Undefined for any other text. */
function parsed(text: string): unknown {
  if (!/^[[{]/.test(text)) return undefined;
  try {
    return JSON.parse(`[${text.replaceAll("}\n{", "},{")}]`);
  } catch {
    return undefined;
  }
}

/** `isOpen` says that a secret is spelt like something that the project shows anyway, such as a name. */
export function createDataMask(secrets: readonly string[], isOpen: (secret: string) => boolean): DataMask {
  const hidden = secrets.filter((secret) => !isOpen(secret));
  const text = createMessageMask(hidden);
  const rareOnly = createMask(
    {},
    hidden.filter((secret) => !isCommonText(secret)),
  );
  const signs = spellingsOf(spellingsOf(hidden));
  const mayHoldSecret = (whole: string): boolean =>
    signs.length > 0 && (ELLIPSIS.test(whole) || signs.some((sign) => whole.includes(sign)));

  /** `changes` gathers each value that was masked. */
  function masked(value: unknown, isFree: boolean, changes?: Map<unknown, unknown>): unknown {
    if (Array.isArray(value)) return value.map((item) => masked(item, isFree, changes));
    if (isObject(value)) {
      return Object.fromEntries(
        Object.entries(value).map(([key, item]) => [
          rareOnly(key),
          masked(item, isFree || FREE_TEXT.has(key), changes),
        ]),
      );
    }
    let result = value;
    if (typeof value === "string") result = isFree ? text(value) : rareOnly(value);
    if (typeof value === "number" && isFree && hidden.includes(String(value))) result = MASKED;
    if (result !== value) changes?.set(value, result);
    return result;
  }

  return {
    text,
    json(value) {
      const plain = JSON.stringify(value);
      return mayHoldSecret(plain) ? JSON.stringify(masked(value, false)) : plain;
    },
    value: (value) =>
      signs.length > 0 && mayHoldSecret(JSON.stringify(value)) ? (masked(value, false) as typeof value) : value,
    output(whole) {
      if (!mayHoldSecret(whole)) return whole;
      const values = parsed(whole);
      if (values === undefined) return text(whole);
      const changes = new Map<unknown, unknown>();
      masked(values, false, changes);
      return whole.replace(LITERAL, (literal, colon: string | undefined) => {
        if (colon) return rareOnly(literal);
        const change = changes.get(JSON.parse(literal));
        return change === undefined ? literal : JSON.stringify(change);
      });
    },
  };
}
