// PyYAML's rules for unquoted scalars, which are what dbt projects are written against: `yes` is true and `1e3` is text.
import type { Schema } from "js-yaml";
import { isObject, type Json } from "./json.ts";

/** A scalar that JSON would blur: a whole or endless float, an integer past 2^53, a date or a timestamp. It is plain JSON itself. */
export type ExactScalar = {
  readonly $scalar: "float" | "int" | "date" | "timestamp";
  /** As Python's `str` prints it: `1.0`, `inf`, `2025-01-31`, `2025-01-31 08:00:00.250000+01:00`. */
  readonly text: string;
};

export function isExactScalar(value: unknown): value is ExactScalar {
  return isObject(value) && typeof value.$scalar === "string" && typeof value.text === "string";
}

/** Replaces each exact scalar by its nearest JSON: a number, or text for a date and for what no double holds. */
export function plainYaml(value: Json): Json {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(plainYaml);
  if (isExactScalar(value)) return plainScalar(value);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, plainYaml(item ?? null)]));
}

function plainScalar({ $scalar, text }: ExactScalar): Json {
  if ($scalar === "timestamp") return text.replace(" ", "T");
  return $scalar === "float" && Number.isFinite(Number(text)) ? Number(text) : text;
}

const NULL = /^(?:~|null|Null|NULL|)$/;
const BOOLEAN = /^(?:yes|Yes|YES|no|No|NO|true|True|TRUE|false|False|FALSE|on|On|ON|off|Off|OFF)$/;
const INTEGER = /^[-+]?(?:0b_*[01][01_]*|0[0-7_]*|[1-9][\d_]*(?::[0-5]?\d)*|0x_*[\da-fA-F][\da-fA-F_]*)$/;
const FLOAT =
  /^(?:(?:[-+]?\d[\d_]*\.[\d_]*|\.\d[\d_]*)(?:[eE][-+]\d+)?|[-+]?\d[\d_]*(?::[0-5]?\d)+\.[\d_]*|[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$/;
const DATE = /^\d{4}-\d\d-\d\d$/;
const TIMESTAMP =
  /^(\d{4})-(\d\d?)-(\d\d?)(?:[Tt]|[ \t]+)(\d\d?):(\d\d):(\d\d)(?:\.(\d*))?(?:[ \t]*(?:(Z)|([-+])(\d\d?)(?::(\d\d))?))?$/;

function integer(source: string): number | ExactScalar {
  const digits = source.replace(/[-+_]/g, "").replace(/^0(?=\d)/, "0o");
  const size = digits.split(":").reduce((sum, part) => sum * 60n + BigInt(part), 0n);
  const value = source.startsWith("-") ? -size : size;
  return Number.isSafeInteger(Number(value)) ? Number(value) : { $scalar: "int", text: String(value) };
}

function float(source: string): number | ExactScalar {
  const sign = source.startsWith("-") ? "-" : "";
  if (/inf|nan/i.test(source)) return { $scalar: "float", text: sign + source.slice(-3).toLowerCase() };
  const parts = source.replace(/^[-+]|_/g, "").split(":");
  const size = parts.reduce((sum, part) => sum * 60 + Number(part), 0);
  if (size === Infinity) return { $scalar: "float", text: `${sign}inf` };
  if (!Number.isInteger(size)) return sign ? -size : size;
  return { $scalar: "float", text: sign + (size < 1e16 ? `${size}.0` : size.toExponential()) };
}

function timestamp(source: string): ExactScalar {
  const match = TIMESTAMP.exec(source);
  if (!match) return { $scalar: "date", text: source };
  const two = (group: number): string => (match[group] ?? "").padStart(2, "0");
  const micros = (match[7] ?? "").slice(0, 6).padEnd(6, "0");
  const zone = match[8] || match[9] ? `${match[9] ?? "+"}${two(10)}:${two(11)}` : "";
  const time = `${two(4)}:${two(5)}:${two(6)}${micros === "000000" ? "" : `.${micros}`}`;
  return { $scalar: "timestamp", text: `${match[1]}-${two(2)}-${two(3)} ${time}${zone}` };
}

/** js-yaml turns a key into text with `String`, unless the key looks like a plain object. */
function usableAsKey(scalar: ExactScalar): ExactScalar {
  return Object.defineProperties(scalar, {
    [Symbol.toStringTag]: { value: "ExactScalar" },
    [Symbol.toPrimitive]: { value: () => scalar.text },
  });
}

export function pythonSchema(yaml: typeof import("js-yaml"), exact: boolean): Schema {
  const scalar = (name: string, accepts: (source: string) => boolean, read: (source: string) => Json) =>
    new yaml.Type(`tag:yaml.org,2002:${name}`, {
      kind: "scalar",
      resolve: (source: string | null) => accepts(source ?? ""),
      construct: (source: string | null) => {
        const value = read(source ?? "");
        if (!isExactScalar(value)) return value;
        return exact ? usableAsKey(value) : plainScalar(value);
      },
    });
  return yaml.FAILSAFE_SCHEMA.extend({
    implicit: [
      scalar(
        "null",
        (source) => NULL.test(source),
        () => null,
      ),
      scalar(
        "bool",
        (source) => BOOLEAN.test(source),
        (source) => /^(?:y|t|on)/i.test(source),
      ),
      scalar("int", (source) => INTEGER.test(source), integer),
      scalar("float", (source) => FLOAT.test(source) || INTEGER.test(source), float),
      scalar("timestamp", (source) => DATE.test(source) || TIMESTAMP.test(source), timestamp),
      scalar("merge", (source) => source === "<<", String),
    ],
  });
}

export function verbatimSchema(yaml: typeof import("js-yaml")): Schema {
  return yaml.FAILSAFE_SCHEMA.extend({
    implicit: [
      new yaml.Type("tag:yaml.org,2002:null", {
        kind: "scalar",
        resolve: (source: string | null) => NULL.test(source ?? ""),
        construct: () => null,
      }),
      new yaml.Type("tag:yaml.org,2002:merge", { kind: "scalar", resolve: (source: unknown) => source === "<<" }),
    ],
  });
}
