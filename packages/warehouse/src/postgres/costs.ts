// What the server's planner expects a query to cost, in its own units.
import type { Relation } from "@whorl/core";
import { texts } from "../shared/rows.ts";
import { StatementError } from "../statement-error.ts";
import type { Connection } from "./connection.ts";
import { MEMBERS } from "./lookups.ts";
import { oidOf } from "./names.ts";
import { SMALL_BYTES } from "./versions.ts";

async function numberIn(
  connection: Connection,
  sql: string,
  read: (text: string) => unknown,
): Promise<number | undefined> {
  const found = await connection.attempt(() => texts(connection.ask, sql));
  return found instanceof StatementError || !found[0] ? undefined : Number(read(found[0]));
}

/** The cost of its pages alone, which no query that reads them all comes in under. Undefined for a small table. */
export function scanCostOf(connection: Connection, table: Relation): Promise<number | undefined> {
  const sql = `select sum(pg_relation_size(member.oid)) / current_setting('block_size')::integer * current_setting('seq_page_cost')::float
    from pg_class c, ${MEMBERS} where c.oid = ${oidOf(table)}
    having sum(pg_table_size(member.oid)) > ${SMALL_BYTES} and not bool_or(member.relkind = 'f')`;
  return numberIn(connection, sql, Number);
}

/** The query is not run. Undefined if the server refuses it, as it does one whose tables are still to be built. */
export function queryCostOf(connection: Connection, query: string): Promise<number | undefined> {
  return numberIn(connection, `explain (format json) (${query}\n)`, (plan) => JSON.parse(plan)[0].Plan["Total Cost"]);
}
