// Deletes the rows of an earlier format, which may hold secrets, so that no query can bring them back.
import type { Relation, Schema } from "@whorl/core";
import type { Dialect } from "@whorl/dialects";
import type { Session } from "@whorl/warehouse";
import { STATE_TABLE, StatementError } from "@whorl/warehouse";
import { STATE_FORMAT } from "./store.ts";

/** How Trino says that a connector cannot delete some of a table's rows. */
const CANNOT_DELETE = /does not support|only supported/i;

async function replaceByCopy(session: Session, dialect: Dialect, table: Relation): Promise<void> {
  const copy = { ...table, identifier: `${STATE_TABLE}_copy` };
  await session.drop(copy, "table");
  await session.run(
    `create table ${dialect.name(copy)} as select * from ${dialect.name(table)} where format >= ${STATE_FORMAT}`,
  );
  await session.promote(copy, table, "table");
}

/** Iceberg keeps deleted rows for queries of its earlier snapshots, by default for a week at least. */
async function dropSnapshots(session: Session, dialect: Dialect, table: Relation): Promise<void> {
  const name = dialect.name(table);
  const hasSnapshots = await session
    .query(`select 1 from ${dialect.name({ ...table, identifier: `${STATE_TABLE}$snapshots` })} limit 1`)
    .then(
      () => true,
      (error: unknown) => {
        if (error instanceof StatementError) return false;
        throw error;
      },
    );
  if (!hasSnapshots) return;
  const floor = `${dialect.quote(String(table.database))}.expire_snapshots_min_retention`;
  await session.run(`alter table ${name} execute optimize`);
  await session.run(`set session ${floor} = '0s'`);
  try {
    await session.run(`alter table ${name} execute expire_snapshots(retention_threshold => '0s')`);
  } finally {
    await session.run(`reset session ${floor}`);
  }
}

/** SQLite leaves the text of deleted and of moved rows in its pages. Emptying the table under `secure_delete` wipes them all. */
async function refill(session: Session, name: string): Promise<void> {
  const copy = `temp.${STATE_TABLE}_copy`;
  await session.query("pragma secure_delete = on");
  try {
    await session.begin();
    await session.run(`create table ${copy} as select * from ${name} where format >= ${STATE_FORMAT}`);
    for (const sql of [`delete from ${name}`, `insert into ${name} select * from ${copy}`, `drop table ${copy}`])
      await session.run(sql);
    await session.commit();
  } finally {
    await session.rollback();
    await session.query("pragma secure_delete = off");
  }
}

export async function eraseOutdated(session: Session, dialect: Dialect, schema: Schema): Promise<void> {
  const table = { ...schema, identifier: STATE_TABLE };
  if (dialect.type === "sqlite") return refill(session, dialect.name(table));
  try {
    await session.run(`delete from ${dialect.name(table)} where format < ${STATE_FORMAT}`);
  } catch (error) {
    if (!(error instanceof StatementError && CANNOT_DELETE.test(error.message))) throw error;
    return replaceByCopy(session, dialect, table);
  }
  if (dialect.type === "trino") await dropSnapshots(session, dialect, table);
}
