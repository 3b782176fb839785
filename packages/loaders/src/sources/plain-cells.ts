// The spellings in a managed source's file that an engine's reader takes as whorl's does.
import type { CellKind, Column } from "@whorl/core";
import { textPattern, valuePattern } from "../files/plain-csv.ts";
import { scaleOf } from "../seeds/numbers.ts";
import type { SourceRows } from "./reading.ts";

const DATE = String.raw`[1-9]\d\d\d-\d\d-\d\d`;
const TIME = String.raw`[ T](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,6})?`;
const SPELLINGS: Partial<Record<CellKind, string>> = {
  boolean: "true|false|TRUE|FALSE|True|False",
  integer: String.raw`0|-?[1-9]\d{0,17}`,
  float: String.raw`-?(?:0|[1-9]\d{0,14})(?:\.\d+)?(?:[eE][+-]?\d\d?)?`,
  date: DATE,
  timestamp: String.raw`${DATE}${TIME}(?:Z|\+00(?::00)?)?`,
  timestamptz: String.raw`${DATE}${TIME}(?:Z|[+-]\d\d:\d\d)`,
};

/** No more digits after the point than the type keeps, as the engine would round them away. */
function decimalSpelling(type: string): string {
  const scale = scaleOf(type);
  return String.raw`-?(?:0|[1-9]\d{0,37})${scale === 0 ? "" : String.raw`(?:\.\d{1,${scale ?? ""}})?`}`;
}

function cellPattern({ kind, type }: Column, delimiter: string): string {
  if (kind === "text") return textPattern(delimiter);
  const spelling = kind === "decimal" ? decimalSpelling(type) : SPELLINGS[kind];
  return spelling ? valuePattern(spelling) : "";
}

export function plainCells({ columns, untyped }: Pick<SourceRows, "columns" | "untyped">, delimiter: string): string[] {
  return columns.map((column) => (untyped.includes(column.name) ? '""|' : cellPattern(column, delimiter)));
}
