// SQLite leaves the text of deleted and of moved rows in its pages. Emptying a table under `secure_delete` wipes them all.
import type { Relation } from "@whorl/core";
import { sqlite } from "@whorl/dialects";
import type { Session } from "../engine.ts";

export async function eraseRows(session: Session, table: Relation, condition: string): Promise<void> {
  const [name, copy] = [sqlite.name(table), `temp.${table.identifier}_copy`];
  await session.query("pragma secure_delete = on");
  try {
    await session.begin();
    await session.run(`create table ${copy} as select * from ${name} where not (${condition})`);
    for (const sql of [`delete from ${name}`, `insert into ${name} select * from ${copy}`, `drop table ${copy}`])
      await session.run(sql);
    await session.commit();
  } finally {
    await session.rollback();
    await session.query("pragma secure_delete = off");
  }
}
