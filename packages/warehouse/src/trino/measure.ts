// A table's columns, Iceberg snapshot and checksum, in as few statements as will give them.
import type { Column, Hash, Relation } from "@whorl/core";
import { trino, trinoRowDigest } from "@whorl/dialects";
import type { Ask } from "../shared/rows.ts";
import { StatementError } from "../statement-error.ts";
import { lastWriteQuery, shapeOf, snapshotQuery, stampOf } from "./catalog.ts";
import { errorNameOf } from "./results.ts";

export const HASHED_ROWS = 10_000_000;
const UNHASHABLE = /^(TYPE_MISMATCH|INVALID_CAST_ARGUMENT|NOT_SUPPORTED)$/;

export interface MeasureRequest {
  /** Whether the table may be an Iceberg one, and its stamp is wanted. */
  readonly stamp: boolean;
  /** `if small` is for a table of at most `HASHED_ROWS`. */
  readonly checksum: "always" | "if small" | "never";
  /** The columns that it probably has. If they are right, the checksum takes no second statement. */
  readonly likelyColumns?: readonly Column[];
}

export interface Measurement {
  readonly columns: readonly Column[];
  /** Of an Iceberg table's snapshot and columns. */
  readonly stamp?: string;
  /** Given with the stamp, where no checksum is asked for. */
  readonly lastWrite?: string;
  /** Also absent where a column's type has no text. */
  readonly checksum?: string;
  readonly isTooLarge?: boolean;
}

interface Reading {
  readonly columns: readonly Column[];
  readonly snapshot?: string;
  readonly lastWrite?: string;
  readonly rows: number;
  /** The aggregate that gave `sum`. */
  readonly aggregate?: string;
  readonly sum: string;
}

/** `checksum(row(a, b))` alone would miss two rows swapping values. */
function aggregateOf(columns: readonly Column[]): string {
  return `to_hex(checksum(${trinoRowDigest(columns)}))`;
}

/** One statement. The join adds no row: it puts the table's real columns into the result's description. */
async function read(ask: Ask, table: Relation, { stamp, checksum, likelyColumns }: MeasureRequest): Promise<Reading> {
  const name = trino.name(table);
  const aggregate = likelyColumns && aggregateOf(likelyColumns);
  const counted = `(select 1 from ${name} limit ${checksum === "if small" ? HASHED_ROWS + 1 : 0})`;
  const lastWrite = stamp && checksum === "never" ? `(${lastWriteQuery(table)})` : "null";
  const { columns, rows } = await ask(
    `select ${stamp ? `(${snapshotQuery(table)})` : "null"}, ${lastWrite}, totals.*, shape.*
     from (select count(*) as n, ${aggregate ?? "null"} as total from ${aggregate ? name : counted}) totals
     left join (select * from ${name} limit 0) shape on true`,
  );
  const [id, last, count, sum] = rows[0] ?? [];
  const snapshot = stamp ? String(id ?? "none") : undefined;
  return {
    columns: columns.slice(4),
    snapshot,
    lastWrite: String(last ?? ""),
    rows: Number(count),
    aggregate,
    sum: String(sum ?? ""),
  };
}

/** If the statement is refused, a likely column may be gone, or the table may not be Iceberg's after all. */
function readWhatIsThere(ask: Ask, table: Relation, request: MeasureRequest): Promise<Reading> {
  return read(ask, table, request).catch((error: unknown) => {
    const { stamp, checksum, likelyColumns } = request;
    if (!(error instanceof StatementError) || !(likelyColumns || stamp)) throw error;
    return readWhatIsThere(ask, table, { stamp: stamp && likelyColumns !== undefined, checksum });
  });
}

export async function measure(ask: Ask, table: Relation, request: MeasureRequest, hash: Hash): Promise<Measurement> {
  const first = await readWhatIsThere(ask, table, request);
  const { columns, snapshot } = first;
  const stamp = snapshot && stampOf(shapeOf(columns), snapshot, hash);
  if (request.checksum === "never") return { columns, stamp, lastWrite: first.lastWrite };
  if (request.checksum === "if small" && first.rows > HASHED_ROWS) return { columns, stamp, isTooLarge: true };
  try {
    const { rows, sum } =
      first.aggregate === aggregateOf(columns)
        ? first
        : await read(ask, table, { stamp: false, checksum: "always", likelyColumns: columns });
    return { columns, stamp, checksum: hash(`${JSON.stringify(columns)}${rows},${sum}`) };
  } catch (error) {
    if (UNHASHABLE.test(errorNameOf(error))) return { columns, stamp };
    throw error;
  }
}
