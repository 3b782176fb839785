// Deletes rows so that no query can bring them back, whichever connector holds the table.
import type { Relation } from "@whorl/core";
import { trino } from "@whorl/dialects";
import type { Session } from "../engine.ts";
import { StatementError } from "../statement-error.ts";

/** How Trino says that a connector cannot delete some of a table's rows. */
const CANNOT_DELETE = /does not support|only supported/i;

/** Iceberg keeps deleted rows for queries of its earlier snapshots, by default for a week at least. */
export async function dropSnapshots(session: Session, table: Relation): Promise<void> {
  const name = trino.name(table);
  try {
    await session.query(
      `select 1 from ${trino.name({ ...table, identifier: `${table.identifier}$snapshots` })} limit 1`,
    );
  } catch (error) {
    if (error instanceof StatementError) return;
    throw error;
  }
  const floor = `${trino.quote(String(table.database))}.expire_snapshots_min_retention`;
  await session.run(`alter table ${name} execute optimize`);
  await session.run(`set session ${floor} = '0s'`);
  try {
    await session.run(`alter table ${name} execute expire_snapshots(retention_threshold => '0s')`);
  } finally {
    await session.run(`reset session ${floor}`);
  }
}

export async function eraseRows(session: Session, table: Relation, condition: string): Promise<void> {
  const name = trino.name(table);
  try {
    await session.run(`delete from ${name} where ${condition}`);
  } catch (error) {
    if (!(error instanceof StatementError && CANNOT_DELETE.test(error.message))) throw error;
    const copy = { ...table, identifier: `${table.identifier}_copy` };
    await session.drop(copy, "table");
    await session.run(`create table ${trino.name(copy)} as select * from ${name} where not (${condition})`);
    return session.promote(copy, table, "table");
  }
  await dropSnapshots(session, table);
}
