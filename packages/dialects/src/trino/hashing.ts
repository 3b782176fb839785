// A hash of a Trino row, taken from its text. Stored checksums are made of these bytes, so they must not change.
import type { Column } from "@whorl/core";
import type { Hashing } from "../dialect.ts";
import { threePartNames } from "../names.ts";
import { syntax } from "./syntax.ts";

const { quote } = threePartNames(syntax);

function textOf({ name, type, kind }: Column): string {
  const value = quote(name);
  if (kind === "binary") return `to_hex(${value})`;
  return /^(array|map|row|json)\b/.test(type) ? `json_format(cast(${value} as json))` : `cast(${value} as varchar)`;
}

function text(columns: readonly Column[]): string {
  return `json_format(cast(row(${columns.map(textOf)}) as json))`;
}

export function trinoRowDigest(columns: readonly Column[]): string {
  return `xxhash64(to_utf8(${text(columns)}))`;
}

function row(columns: readonly Column[]): string {
  return `from_big_endian_64(${trinoRowDigest(columns)})`;
}

export const hashing: Hashing = { row, sum: (columns) => `sum(cast(${row(columns)} as decimal(38, 0)))`, text };
