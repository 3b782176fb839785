// A hash of a SQLite row. SQLite has no hash function, so the row is written out as text for two that whorl's driver adds.
import type { Column } from "@whorl/core";
import type { Hashing } from "../dialect.ts";
import { threePartNames } from "../names.ts";
import { syntax } from "./syntax.ts";

/** A call to `concat_ws` takes only so many arguments. */
const GROUP = 100;

const { quote } = threePartNames(syntax);

/** `quote` tells every value and storage class apart, but stops at a NUL in text, and drops the sign of -0.0. */
function cellText(name: string): string {
  return `case typeof(${name}) when 'text' then json_quote(${name})
    when 'real' then iif(${name} = 0 and atan2(${name}, -1) < 0, '-0.0', quote(${name})) else quote(${name}) end`;
}

/** Stored checksums are made of this text, so it must not change. */
export function sqliteRowText(columns: readonly Column[]): string {
  const cells = columns.map(({ name }) => cellText(quote(name)));
  const groups: string[] = [];
  for (let at = 0; at < cells.length; at += GROUP)
    groups.push(`concat_ws(',', ${cells.slice(at, at + GROUP).join(", ")})`);
  return groups.join(" || ',' || ");
}

export const hashing: Hashing = {
  row: (columns) => `_whorl_hash(${sqliteRowText(columns)})`,
  sum: (columns) => `_whorl_hash_sum(${sqliteRowText(columns)})`,
  text: sqliteRowText,
};
