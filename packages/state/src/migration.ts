// Brings a schema's records from format 1 to today's, and so clears the values that they held.
import { loadHash, type Schema } from "@whorl/core";
import { type BuildRecord, migratedRecord, voided, withUnsettledCode } from "@whorl/planner";
import { type Session, STATE_TABLE } from "@whorl/warehouse";
import type { FingerprintRow, StateStore } from "./store.ts";

export function recordIn({ node, definition, dataVersion, body }: FingerprintRow): BuildRecord {
  return withUnsettledCode(Object.assign(JSON.parse(body) as BuildRecord, { node, definition, dataVersion }));
}

function bodyOf({ node: _node, definition: _definition, dataVersion: _version, ...rest }: BuildRecord): string {
  return JSON.stringify(rest);
}

/** In format 1, the row of a check, or of a relation that was dropped, has an empty body. */
function hasRecord({ body }: FingerprintRow): boolean {
  return body !== "{}";
}

/** In memory alone, which is all that a reader of another target's state may do. */
export async function inTodaysFormat(rows: readonly FingerprintRow[]): Promise<readonly FingerprintRow[]> {
  if (!rows.some(({ outdated }) => outdated)) return rows;
  const hash = await loadHash();
  return rows.map((row) =>
    row.outdated && hasRecord(row) ? { ...row, body: bodyOf(migratedRecord(recordIn(row), hash)) } : row,
  );
}

/** `isUntouched` compares the age of a table's rows with that of its record, so it must be asked before that is written anew. */
async function withWritesNoted(
  session: Session,
  row: FingerprintRow,
  stamp: string | undefined,
): Promise<FingerprintRow> {
  if (!session.isUntouched || !hasRecord(row) || stamp === undefined) return row;
  const record = recordIn(row);
  if (record.kind !== "table" || record.checksum !== undefined || [stamp, ""].includes(record.stamp)) return row;
  if (await session.isUntouched({ ...row.schema, identifier: row.relation }, record.stamp)) return row;
  return { ...row, body: bodyOf(voided(record)) };
}

/**
 * Writes each live row again under its own `seq`, and then deletes the old rows. Cut short at any point, it leaves state
 * that reads the same, and the next build finishes it. Gives the rows that it wrote.
 */
export async function migrateSchema(
  session: Session,
  store: StateStore,
  schema: Schema,
  stampOf: (identifier: string) => string | undefined,
): Promise<FingerprintRow[]> {
  const unlock = await session.lock([{ ...schema, identifier: STATE_TABLE }]);
  try {
    const { rows, outdated } = await store.latest(session, [schema]);
    if (outdated.length === 0) return [];
    const renewed: FingerprintRow[] = [];
    for (const row of await inTodaysFormat(rows.filter((each) => each.outdated)))
      renewed.push(await withWritesNoted(session, row, stampOf(row.relation)));
    await store.append(session, renewed);
    await store.eraseOutdated(session, schema);
    return renewed;
  } finally {
    await unlock();
  }
}
