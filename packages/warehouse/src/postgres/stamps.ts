// How whorl recognises what it built on PostgreSQL, without reading its rows.
import type { Relation } from "@whorl/core";
import { postgres } from "@whorl/dialects";
import { STATE_TABLE } from "../own-tables.ts";
import { type Ask, texts } from "../shared/rows.ts";
import { MARK } from "./attachments/marks.ts";
import type { Connection } from "./connection.ts";
import { localName, oidOf, storedIdentifier } from "./names.ts";

/** This and what follows is SQL over `pg_class c`. */
export const SHAPE = `(select string_agg(concat_ws(' ', quote_ident(attname), format_type(atttypid, atttypmod),
  nullif(attcollation, 0)::regcollation), ',' order by attnum) from pg_attribute where attrelid = c.oid and attnum > 0 and not attisdropped)`;

/** With this connection's own writes, which the server has yet to add to the totals. */
function counter(verb: string): string {
  return `pg_stat_get_tuples_${verb}(c.oid) + pg_stat_get_xact_tuples_${verb}(c.oid)`;
}

/** The transaction that gave a view its query. Pointing it at a rebuilt table does not count. */
export const VIEW_RULE = `(select coalesce(substring(${MARK} from '"repointed":"' || now || ':([0-9]+)"'), now)
  from (select min(xmin::text) as now from pg_rewrite where ev_class = c.oid) as rule)`;

/** Replacing a relation changes its oid, `truncate` its file, and a view's new query its rule. */
export const STAMP = `concat_ws(':', c.oid, left(md5(${SHAPE}), 8), c.relfilenode, case c.relkind
  when 'v' then ${VIEW_RULE}
  when 'r' then concat(${counter("inserted")} + ${counter("updated")}, ':', ${counter("deleted")}) end)`;

function stampQuery(relation: Relation): string {
  return `select ${STAMP} from pg_class c where c.oid = ${oidOf(relation)}`;
}

/**
 * The counters are published as the transaction ends, for the next holder of the lock. The savepoint gives the record
 * that follows a later transaction id than any of the rows have.
 */
export async function stampOf(connection: Connection, relation: Relation): Promise<string> {
  const savepoint = connection.inTransaction ? "savepoint _whorl_sealed;" : "";
  const flush = connection.line.version >= 150_000 ? ", pg_stat_force_next_flush()" : "";
  const [stamp = ""] = await texts(
    connection.ask,
    `${savepoint} select pg_stat_clear_snapshot()${flush}; ${stampQuery(relation)}`,
  );
  return stamp;
}

/** Counters also move with a rollback, and are reset by a restart. This asks the rows whether any came after the record. */
export async function isUntouched(ask: Ask, table: Relation, sealed: string): Promise<boolean> {
  const [now = ""] = await texts(ask, stampQuery(table));
  const [[oid, shape, file, written, deleted], then] = [now.split(":"), sealed.split(":")];
  const onlyDeleted = written === then[3] && deleted !== then[4];
  if (oid !== then[0] || shape !== then[1] || onlyDeleted) return false;
  const record = `select age(xmin) from ${localName({ ...table, identifier: STATE_TABLE })}
    where relation = ${postgres.literal(storedIdentifier(table))} order by seq desc limit 1`;
  const [answer] = await texts(
    ask,
    `select coalesce(min(age(xmin)) > (${record}), ${file === then[2]}) from ${localName(table)}`,
  );
  return answer === "true";
}
