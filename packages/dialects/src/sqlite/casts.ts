// Types on SQLite, which stores dates and times as ISO text and booleans as 0 and 1.
import type { CellKind } from "@whorl/core";
import { kindOf as usualKind } from "../types.ts";
import { timestamp } from "./dates.ts";

/** Any name is a type here: one that no engine knows goes by SQLite's rules of affinity. */
export function kindOf(type: string): CellKind {
  const kind = usualKind(type);
  if (kind !== "other") return kind;
  if (/char|clob|text/i.test(type)) return "text";
  return /\bint\b/i.test(type) ? "integer" : "other";
}

/** Text that does not read as the type is kept as it is, as a column of that type would keep it. */
export function cast(value: string, type: string): string {
  if (type === "") return value;
  switch (kindOf(type)) {
    case "text":
    case "json":
    case "time":
      return `cast(${value} as text)`;
    case "integer":
      return `cast(${value} as integer)`;
    case "float":
    case "decimal":
      return `cast(${value} as real)`;
    case "binary":
      return `cast(${value} as blob)`;
    case "boolean":
      return `(case when lower(${value}) in ('true', 't', 'yes', 'y') then 1 else cast(${value} as real) <> 0 end)`;
    case "date":
      return `coalesce(date(substr(${value}, 1, 10)), ${value})`;
    case "timestamp":
    case "timestamptz":
      return `coalesce(${timestamp(value)}, ${value})`;
    case "other":
      // `create table as` calls every date, boolean and decimal column NUM. The comparison holds only for a number.
      return `(case when cast(${value} as numeric) = (${value}) then cast(${value} as numeric) else ${value} end)`;
  }
}
