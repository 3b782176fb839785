// The kind of value that a type holds, from any of the engines' names for it.
import type { CellKind } from "@whorl/core";

const KINDS: readonly (readonly [RegExp, CellKind])[] = [
  [/\]$|^(array|struct|map|row|union)\b/, "other"],
  [/^(n?varchar|n?char|character|bpchar|text|string|citext|name|enum)\b/, "text"],
  [/^(bool|boolean|logical)$/, "boolean"],
  [/^(u?(tiny|small|medium|big|huge)?int(eger|\d+)?|(small|big)?serial|long|short|bignum)\b/, "integer"],
  [/^(float\d*|double|real)\b/, "float"],
  [/^(decimal|numeric|dec)\b/, "decimal"],
  [/^date$/, "date"],
  [/^timestamptz\b|^timestamp.* with time zone$/, "timestamptz"],
  [/^(timestamp|datetime)/, "timestamp"],
  [/^time/, "time"],
  [/^jsonb?$/, "json"],
  [/^(blob|bytea|varbinary|binary)\b/, "binary"],
];

export function kindOf(type: string): CellKind {
  const name = type.trim().toLowerCase();
  return KINDS.find(([pattern]) => pattern.test(name))?.[1] ?? "other";
}
