// A reader whose snapshot is older than a table's rows sees it empty, unless they were written frozen. Only a COPY from
// the client can do that.
import { postgres } from "@whorl/dialects";
import { texts } from "../shared/rows.ts";
import type { Connection } from "./connection.ts";
import { copyOutAndIn } from "./copy.ts";
import { outlasting } from "./locks.ts";
import { withoutInterference } from "./triggers.ts";

/** A snapshot that ends within this many milliseconds is waited for, which is cheaper than writing the rows again. */
const PATIENCE = 250;

const oidOfName = (table: string): string => `${postgres.literal(table)}::regclass::oid`;

/** The transactions that keep a snapshot which meets the condition. whorl's own statements take theirs anew. */
function lastingSnapshots(connection: Connection, condition: string): Promise<string[]> {
  const sql = `select pg_stat_clear_snapshot();
    select (select min(virtualtransaction) from pg_locks l where l.pid = a.pid) from pg_stat_activity a
    where datname = current_database() and pid <> pg_backend_pid() and usesysid is not null
      and application_name <> current_setting('application_name') and ${condition}`;
  return outlasting(() => texts(connection.ask, sql), PATIENCE);
}

/** Whether rows that are written now will probably have to be frozen. */
export async function willNeedFreezing(connection: Connection): Promise<boolean> {
  return connection.inTransaction || (await lastingSnapshots(connection, "backend_xmin is not null")).length > 0;
}

/** Whether a reader's snapshot predates some of the table's rows, or still could. */
export async function mayLookEmpty(connection: Connection, table: string, oid: string): Promise<boolean> {
  const frozen = connection.server.frozen.get(oid) ?? "0";
  const [youngest] = await texts(connection.ask, `select min(age(xmin)) from ${table} where not xmin = '${frozen}'`);
  if (!youngest) return false;
  return Number(youngest) <= 0 || (await lastingSnapshots(connection, `age(backend_xmin) >= ${youngest}`)).length > 0;
}

/** Call it after a `copy … freeze`. */
export async function noteFrozen(connection: Connection, table: string): Promise<void> {
  const { rows } = await connection.ask(`select ${oidOfName(table)}, xmin from only ${table} limit 1`);
  for (const [oid, xmin] of rows) connection.server.frozen.set(String(oid), String(xmin));
}

/** Writes a table's rows again, in the open transaction. `isToBeLogged` is for one that was made unlogged to await this. */
export async function freeze(connection: Connection, table: string, isToBeLogged: boolean = false): Promise<void> {
  const emptying = `truncate only ${table}${isToBeLogged ? `; alter table ${table} set logged` : ""}`;
  await withoutInterference(connection, table, () => copyOutAndIn(connection, table, emptying));
  await noteFrozen(connection, table);
}

/** Changes whenever the open transaction writes the table's rows. */
export async function writesTo(connection: Connection, oid: string): Promise<string> {
  const counters = ["inserted", "updated", "deleted"].map((verb) => `pg_stat_get_xact_tuples_${verb}(${oid})`);
  const [writes = ""] = await texts(connection.ask, `select concat_ws(' ', pg_relation_filenode(${oid}), ${counters})`);
  return writes;
}
