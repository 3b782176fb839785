// The query that counts and hashes a relation's rows by their cursor.
import type { Column } from "@whorl/core";
import type { Dialect } from "../dialect.ts";
import { type Bound, type CursorColumn, cursorLiteral, cursorValue } from "./cursor.ts";

export interface TallyQuery {
  readonly from: string;
  readonly where: string;
  readonly column: CursorColumn;
  readonly type: "timestamp" | "integer";
  /** The columns to hash. With none, rows are only counted. */
  readonly hashed: readonly Column[];
  /** No group is wider than this, in integers or in seconds. */
  readonly width: bigint;
  /** In order. No group has rows on both sides of one. */
  readonly edges: readonly Bound[];
}

const VALUE = "_whorl_cursor";

/** How many of the edges a value has reached, found by halving. */
function placeAmong(edges: readonly string[], from: number, to: number): string {
  if (from === to) return String(from);
  const middle = (from + to) >> 1;
  return `case when ${VALUE} < ${edges[middle]} then ${placeAmong(edges, from, middle)} else ${placeAmong(edges, middle + 1, to)} end`;
}

/** For each group: its least and greatest value, its count, and its sum of hashes as text. Null cursors are a group. */
export function tallyQuery(dialect: Dialect, { from, where, column, type, hashed, width, edges }: TallyQuery): string {
  const seconds = dialect.times.seconds(VALUE, column.kind === "timestamptz");
  const groups = [type === "integer" ? `${VALUE} - ${VALUE} % ${width}` : `floor(${seconds} / ${width}.0)`];
  const literals = edges.map((edge) => cursorLiteral(dialect, edge, column.kind));
  if (edges.length > 0) groups.push(placeAmong(literals, 0, edges.length));
  const sum = hashed.length > 0 ? `cast(${dialect.hashing.sum(hashed)} as varchar)` : "null";
  const cells = [`${cursorValue(dialect, column, type)} as ${VALUE}`, ...hashed.map(({ name }) => dialect.quote(name))];
  return `select min(${VALUE}) as least_value, max(${VALUE}) as greatest_value, count(*) as n, ${sum} as total
from (select ${cells.join(", ")} from ${from} where ${where}) as _whorl_tallied group by ${groups.join(", ")}`;
}
