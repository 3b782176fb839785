// Macros find tables by querying the catalog, and would union, document or drop whorl's own with the rest.
import { OWN_PREFIX, type ResultSet } from "@whorl/core";

const CATALOG =
  /\b(information_schema|pg_(class|tables|views|attribute|stat_\w+)|duckdb_(tables|views|columns)|sqlite_(master|schema)|show\s+(all\s+)?tables)\b/i;
const OWN_NAME = new RegExp(`(?<![a-z\\d])${OWN_PREFIX}`, "i");

/** A query of the catalog loses the rows that name one of whorl's tables, unless it names one itself. */
export function withoutOwnTables(sql: string, result: ResultSet): ResultSet {
  if (!CATALOG.test(sql) || OWN_NAME.test(sql)) return result;
  const rows = result.rows.filter((row) => !row.some((cell) => typeof cell === "string" && OWN_NAME.test(cell)));
  return { ...result, rows };
}
