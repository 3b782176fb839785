// A reader whose snapshot is older than a table's rows sees it empty, unless they were written frozen. Only a COPY from
// the client can do that.
import type { JsonObject } from "@whorl/core";
import { postgres } from "@whorl/dialects";
import { texts } from "../shared/rows.ts";
import type { Connection } from "./connection.ts";
import { copyOutAndIn } from "./copy.ts";
import { anyOutlasts } from "./locks.ts";
import { withoutInterference } from "./triggers.ts";

/** A snapshot that ends within this many milliseconds is waited for, which is cheaper than writing the rows again. */
const PATIENCE = 250;
const PATIENCE_PER_MEGABYTE = 30;
const WRITES_THIS = /\b(update|delete\s+from|(insert|merge)\s+into)\s+\{\{\s*this\s*\}\}/i;

const oidOfName = (table: string): string => `${postgres.literal(table)}::regclass::oid`;

/** Whether a transaction keeps a snapshot that meets the condition. whorl's own statements take theirs anew. */
function hasLastingSnapshot(connection: Connection, condition: string, patience: number): Promise<boolean> {
  const sql = `select pg_stat_clear_snapshot();
    select virtualxid from pg_stat_activity a join pg_locks using (pid)
    where locktype = 'virtualxid' and granted and datname = current_database() and pid <> pg_backend_pid() and usesysid is not null
      and application_name <> current_setting('application_name') and ${condition}`;
  return anyOutlasts(connection, () => texts(connection.ask, sql), patience);
}

/** Whether rows that are written now will probably have to be frozen. */
export async function willNeedFreezing(connection: Connection): Promise<boolean> {
  return connection.inTransaction || hasLastingSnapshot(connection, "backend_xmin is not null", PATIENCE);
}

/** A guess at whether post-hooks will change the rows, which must then be frozen after them. A wrong one only costs log. */
export function hooksSeemToWrite(config: JsonObject | undefined): boolean {
  return WRITES_THIS.test(JSON.stringify(config?.["post-hook"] ?? "").replace(/\\[nt]/g, " "));
}

/** Whether a reader's snapshot predates some of the table's rows, or still could. */
export async function mayLookEmpty(connection: Connection, table: string, oid: string): Promise<boolean> {
  const frozen = connection.server.frozen.get(oid) ?? "0";
  const { rows } = await connection.ask(
    `select min(age(xmin)), pg_table_size(${oid}) >> 20 from ${table} where not xmin = '${frozen}'`,
  );
  const [youngest, megabytes] = rows[0] ?? [];
  if (typeof youngest !== "number") return false;
  const patience = PATIENCE + PATIENCE_PER_MEGABYTE * Number(megabytes);
  return youngest <= 0 || hasLastingSnapshot(connection, `age(backend_xmin) >= ${youngest}`, patience);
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
