// How whorl recognises what it built on PostgreSQL, without reading its rows.
import type { Relation } from "@whorl/core";
import { MARK } from "./attachments/marks.ts";
import type { Connection } from "./connection.ts";
import { oidOf } from "./names.ts";
import { reusable } from "./prepared.ts";
import { counter } from "./write-counts.ts";

/** This and what follows is SQL over `pg_class c`. */
export const SHAPE = `(select string_agg(concat_ws(' ', quote_ident(attname), format_type(atttypid, atttypmod),
  nullif(attcollation, 0)::regcollation), ',' order by attnum) from pg_attribute where attrelid = c.oid and attnum > 0 and not attisdropped)`;

/** The transaction that gave a view its query. Pointing it at a rebuilt table does not count. */
export const VIEW_RULE = `(select coalesce(substring(split_part(${MARK}, '"repointed":"' || now || ':', 2) from '^[0-9]+'), now)
  from (select min(xmin::text) as now from pg_rewrite where ev_class = c.oid) as rule)`;

/** Replacing a relation changes its oid, `truncate` its file, and a view's new query its rule. */
export const STAMP = `concat_ws(':', c.oid, left(md5(${SHAPE}), 8), c.relfilenode, case c.relkind
  when 'v' then ${VIEW_RULE}
  when 'r' then concat(${counter("inserted")} + ${counter("updated")}, ':', ${counter("deleted")}) end)`;

/** A view's query and a materialized view's rows, as they are now. */
export const VIEW_STATE = "(select concat(min(xmin::text), ':', c.relfilenode) from pg_rewrite where ev_class = c.oid)";

export const IS_REMADE = `case when c.relkind in ('v', 'm') then substring(${MARK} from '"remade":"([0-9:]+)"') = ${VIEW_STATE} end`;

export async function stampOf(connection: Connection, relation: Relation): Promise<string> {
  const query = reusable(
    (oid) => `select ${STAMP} as stamp from pg_class c where c.oid = ${oid}::oid`,
    oidOf(relation),
  );
  const [, [row]] = await connection.askEach<[never, "stamp"]>("select pg_stat_clear_snapshot()", query);
  return row?.stamp ?? "";
}
