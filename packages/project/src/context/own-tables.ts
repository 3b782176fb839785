// Macros find tables by querying the catalog, and would union, document or drop whorl's own with the rest.
import { OWN_PREFIX, type ResultSet } from "@whorl/core";
import type { Dialect } from "@whorl/dialects";

const OWN_NAME = new RegExp(`(?<![a-z\\d])${OWN_PREFIX}`, "i");

/** A query of the catalog loses the rows that name one of whorl's tables, unless it names one itself. */
export function withoutOwnTables(sql: string, result: ResultSet, { catalog }: Dialect): ResultSet {
  if (!catalog.listing.test(sql) || OWN_NAME.test(sql)) return result;
  const rows = result.rows.filter((row) => !row.some((cell) => typeof cell === "string" && OWN_NAME.test(cell)));
  return { ...result, rows };
}
