// A hash of a DuckDB row. Stored checksums are sums of these, so its value must not change.
import type { Column } from "@whorl/core";
import type { Hashing } from "../dialect.ts";
import { threePartNames } from "../names.ts";
import { syntax } from "./syntax.ts";

/** `hash` confuses some values of the other types (an empty list with null, a month with 30 days), so those go as text. */
const HASHED_WELL =
  /^(U?(TINY|SMALL|BIG)?INT(EGER)?|BOOLEAN|FLOAT|DOUBLE|VARCHAR|JSON|BLOB|DATE|TIME|TIMESTAMP[\w ]*|DECIMAL\((\d|1[0-8]),\d+\))$/;

const { quote } = threePartNames(syntax);

function row(columns: readonly Column[]): string {
  const cells = columns.map(({ name, type }) =>
    HASHED_WELL.test(type) ? quote(name) : `cast(${quote(name)} as varchar)`,
  );
  // The outer hash makes the sum blind to no swap of values between rows.
  return `hash(hash(${cells}))`;
}

function text(columns: readonly Column[]): string {
  return `cast(to_json([${columns.map(({ name }) => `cast(${quote(name)} as varchar)`)}]) as varchar)`;
}

export const hashing: Hashing = { row, sum: (columns) => `sum(${row(columns)})`, text };
