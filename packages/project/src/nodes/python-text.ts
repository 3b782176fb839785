// Values as Python prints them, and digests of such text: dbt's ids and checksums are made of both.
import { hash } from "node:crypto";
import { isExactScalar, type Json } from "@whorl/core";
import { fromJson, repr } from "@whorl/jinja";

export const md5 = (text: string): string => hash("md5", text);
export const sha256 = (text: string): string => hash("sha256", text);

export function pythonStr(value: Json | undefined): string {
  if (typeof value === "string") return value;
  return isExactScalar(value) ? value.text : pythonRepr(value);
}

export function pythonRepr(value: Json | undefined): string {
  if (typeof value !== "object" || value === null) return repr(fromJson(value ?? null));
  if (Array.isArray(value)) return `[${value.map(pythonRepr).join(", ")}]`;
  if (isExactScalar(value))
    return value.$scalar === "date" ? `datetime.date(${value.text.split("-").map(Number).join(", ")})` : value.text;
  const entries = Object.entries(value).map(([key, item]) => `${repr(key)}: ${pythonRepr(item)}`);
  return `{${entries.join(", ")}}`;
}

/** A dataclass, from the text of each field. */
export function recordRepr(name: string, fields: Readonly<Record<string, string>>): string {
  const parts = Object.entries(fields).map(([field, text]) => `${field}=${text}`);
  return `${name}(${parts.join(", ")})`;
}
