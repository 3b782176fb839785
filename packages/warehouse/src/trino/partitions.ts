// A Hive table's partitions, as conditions that Trino can delete by.
import type { Relation } from "@whorl/core";
import { trino } from "@whorl/dialects";
import { type Ask, records } from "../shared/rows.ts";

export interface PartitionColumn {
  readonly name: string;
  readonly type: string;
}

export async function partitionColumns(ask: Ask, table: Relation): Promise<PartitionColumn[]> {
  const columns = await records<"Column" | "Type" | "Extra">(ask, `show columns from ${trino.name(table)}`);
  return columns
    .filter(({ Extra }) => Extra === "partition key")
    .map(({ Column, Type }) => ({ name: Column, type: Type }));
}

/** The partitions that hold these rows. `rows` is what follows `from`. A table without partitions counts as one. */
export function partitionsQuery(columns: readonly PartitionColumn[], rows: string): string {
  const values = columns.map(({ name }) => `cast(${trino.quote(name)} as varchar)`);
  return `select distinct ${values.join(", ") || "true"} from ${rows}`;
}

function isOneOf({ name, type }: PartitionColumn, values: readonly (string | null)[]): string {
  const given = values.flatMap((value) => (value === null ? [] : `cast(${trino.literal(value)} as ${type})`));
  const tests = [
    ...(given.length > 0 ? [`${trino.quote(name)} in (${given.join(", ")})`] : []),
    ...(values.includes(null) ? [`${trino.quote(name)} is null`] : []),
  ];
  return `(${tests.join(" or ")})`;
}

/**
 * Conditions that together cover just the partitions which a `partitionsQuery` gives. One delete takes only a list of
 * values for each column, so partitions share a condition where they differ in the last column alone.
 */
export async function partitionConditions(
  ask: Ask,
  columns: readonly PartitionColumn[],
  query: string,
): Promise<string[]> {
  const { rows } = await ask(query);
  const last = columns.at(-1);
  if (!last) return rows.map(() => "true");
  const lastValues = new Map<string, (string | null)[]>();
  for (const row of rows) {
    const values = row.map((cell) => (cell === null ? null : String(cell)));
    const leading = columns
      .slice(0, -1)
      .map((column, at) => `${isOneOf(column, [values[at] ?? null])} and `)
      .join("");
    lastValues.set(leading, [...(lastValues.get(leading) ?? []), values.at(-1) ?? null]);
  }
  return [...lastValues].map(([leading, values]) => leading + isOneOf(last, values));
}
