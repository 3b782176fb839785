// A hash of a PostgreSQL row, taken from its text.
import type { Column } from "@whorl/core";
import type { Hashing } from "../dialect.ts";
import { threePartNames } from "../names.ts";
import { syntax } from "./syntax.ts";

const { quote } = threePartNames(syntax);

function rowText(columns: readonly Column[]): string {
  return `row(${columns.map(({ name }) => quote(name))})::text`;
}

function row(columns: readonly Column[]): string {
  return `hashtextextended(${rowText(columns)}, 0)`;
}

export const hashing: Hashing = {
  row,
  sum: (columns) => `sum(${row(columns)})`,
  text: (columns) => `${rowText(columns)} collate "C"`,
};
