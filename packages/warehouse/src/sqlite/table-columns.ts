// The columns of a table that is made from a query. SQLite gives an expression such as a cast its type only there.
import type { Column } from "@whorl/core";
import { OWN_PREFIX } from "@whorl/core";
import { sqlite } from "@whorl/dialects";
import type { Connection } from "./connection.ts";

const TRIAL = `${OWN_PREFIX}trial`;

/** It makes an empty temporary table, which writes no database file, and drops it again. */
export function columnsAsTable(db: Connection, query: string, readOnly: boolean): Column[] {
  db.exec("pragma query_only = off");
  try {
    db.prepare(`create temp table ${TRIAL} as select * from (${query}\n) limit 0`).run();
    const columns = db.prepare<[], Pick<Column, "name" | "type">>(`pragma temp.table_info(${TRIAL})`).all();
    return columns.map(({ name, type }) => ({ name, type, kind: sqlite.kindOf(type) }));
  } finally {
    db.exec(`drop table if exists temp.${TRIAL}; pragma query_only = ${readOnly}`);
  }
}
