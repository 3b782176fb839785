// Checksums of Trino tables, taken by the cluster. `checksum(row(a, b))` alone would miss two rows swapping values.
import type { Column, Hash, Relation } from "@whorl/core";
import { trino } from "@whorl/dialects";
import { type Ask, texts } from "../shared/rows.ts";
import { StatementError } from "../statement-error.ts";
import { errorNameOf } from "./results.ts";

export const HASHED_ROWS = 10_000_000;

function textOf({ name, type, kind }: Column): string {
  const value = trino.quote(name);
  if (kind === "binary") return `to_hex(${value})`;
  return /^(array|map|row|json)\b/.test(type) ? `json_format(cast(${value} as json))` : `cast(${value} as varchar)`;
}

export async function isSmall(ask: Ask, relation: Relation): Promise<boolean> {
  const [rows] = await texts(
    ask,
    `select count(*) from (select 1 from ${trino.name(relation)} limit ${HASHED_ROWS + 1})`,
  );
  return Number(rows) <= HASHED_ROWS;
}

/** Undefined where a column's type has no text. */
export async function checksumOf(
  ask: Ask,
  relation: Relation,
  columns: readonly Column[],
  hash: Hash,
): Promise<string | undefined> {
  const row = `json_format(cast(row(${columns.map(textOf)}) as json))`;
  try {
    const { rows } = await ask(
      `select count(*), to_hex(checksum(xxhash64(to_utf8(${row})))) from ${trino.name(relation)}`,
    );
    return hash(`${JSON.stringify(columns)}${rows[0]}`);
  } catch (error) {
    if (
      error instanceof StatementError &&
      /^(TYPE_MISMATCH|INVALID_CAST_ARGUMENT|NOT_SUPPORTED)$/.test(errorNameOf(error))
    )
      return undefined;
    throw error;
  }
}
