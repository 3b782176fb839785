// The server's counts of the rows written to each table, and whether they can be lacking any. A connection reports its
// counts only between transactions, up to 10 seconds late; a reset or a crash loses them; and they can be switched off.
import type { PresentCounts } from "@whorl/core";
import type { Connection } from "./connection.ts";

/** Before this version an idle connection never reports, and a report can be lost. */
const RELIABLE_VERSION = 150_000;
/** A connection that has been idle for this long has reported all, with time to spare. */
const REPORTED_WITHIN = "15 seconds";
/** Stands for any time, in JSON. */
const ALWAYS = 1e18;

/** SQL over `pg_class c`. With this connection's own writes, which the server has yet to add to the totals. */
export function counter(verb: "inserted" | "updated" | "deleted"): string {
  return `pg_stat_get_tuples_${verb}(c.oid) + pg_stat_get_xact_tuples_${verb}(c.oid)`;
}

/** A statement that has the connection report its counts as soon as its transaction ends. */
export function reporting({ line }: Connection): string {
  return line.version >= RELIABLE_VERSION ? "select pg_stat_force_next_flush()" : "select";
}

/** SQL over `pg_class c`. A column that is dropped and added again has another number. */
export const COLUMNS = `(select string_agg(concat_ws(' ', attnum, quote_ident(attname), atttypid, atttypmod, attcollation), ',' order by attnum)
  from pg_attribute where attrelid = c.oid and attnum > 0 and not attisdropped)`;

/** The archiver's statistics are reset by a crash, which the postmaster outlives. A standby does not count what it replays. */
const EPOCH = `case when current_setting('server_version_num')::integer >= ${RELIABLE_VERSION}
    and current_setting('track_counts')::boolean and not pg_is_in_recovery()
    and not exists (select from pg_db_role_setting where setconfig::text like '%track_counts=%')
  then left(md5(concat_ws(' ', extract(epoch from pg_postmaster_start_time()), extract(epoch from pg_conf_load_time()),
    (select extract(epoch from stats_reset) from pg_stat_archiver),
    (select extract(epoch from pg_stat_get_db_stat_reset_time(oid)) from pg_database where datname = current_database()))), 12)
  else '' end`;

interface Activity {
  readonly at: number;
  readonly epoch: string;
  readonly completeAfter: number;
  /** The connections whose last statement is a `delete`, with the table as that names it, less its quotes. */
  readonly deletes: readonly { readonly table: string; readonly completeAfter: number }[];
  /** It changes whenever a transaction that has written ends, in any database of the server. */
  readonly snapshot: string;
}

/**
 * A query for the `Activity`. Another role's connection shows no state, and so may always be writing. Autovacuum has no
 * role, and a parallel worker cannot write. whorl's own connections report after each write.
 */
function activityQuery({ server }: Connection): string {
  return `select json_build_object('at', extract(epoch from statement_timestamp()), 'epoch', ${EPOCH},
      'snapshot', pg_current_snapshot()::text,
      'completeAfter', coalesce(max(complete_after), 0),
      'deletes', coalesce(json_agg(json_build_object('table', lower(replace(deleted_from, '"', '')), 'completeAfter', complete_after))
        filter (where deleted_from is not null), '[]'))::text
    from pg_stat_activity,
      lateral (select coalesce(state = 'idle' and backend_type = 'client backend', false) as is_idle) as idleness,
      lateral (select case when is_idle then extract(epoch from state_change) else ${ALWAYS} end as complete_after,
        substring(query from '(?i)delete[[:space:]]+from[[:space:]]+([^[:space:];]+)') as deleted_from) as derived
    where datname = current_database() and usesysid is not null and leader_pid is null
      and pid <> all (pg_backend_pid() || '{${[...server.pids]}}'::integer[])
      and not (is_idle and state_change < statement_timestamp() - interval '${REPORTED_WITHIN}')`;
}

export async function activityOf(connection: Connection): Promise<Activity> {
  const { rows } = await connection.ask(activityQuery(connection));
  return JSON.parse(String(rows[0]?.[0]));
}

/** A query with the columns `origin` and `oid`, for the tables whose counts are wanted. */
type Wanted = string;

function countsQuery(wanted: Wanted): string {
  return `with recursive family (origin, root, oid) as (
      select origin, oid, oid from (${wanted}) as wanted
      union select origin, root, inhrelid from pg_inherits join family on inhparent = oid
    ), totals as (
      select origin, root, string_agg(concat(c.oid, ' ', relfilenode), ',' order by c.oid) as files, bool_or(relkind = 'f') as is_foreign,
        sum(${counter("inserted")} + ${counter("updated")}) as written, sum(${counter("deleted")}) as deleted
      from family join pg_class c using (oid) group by origin, root
    )
    select json_build_object('origin', origin::text, 'storage', left(md5(concat(files, ' ', ${COLUMNS})), 16),
      'written', written, 'deleted', deleted, 'isForeign', is_foreign,
      'names', array[lower(relname), lower(concat(nspname, '.', relname)), lower(concat(current_database(), '.', nspname, '.', relname))])::text
    from totals join pg_class c on c.oid = root join pg_namespace n on n.oid = relnamespace`;
}

interface Totals extends Pick<PresentCounts, "storage" | "written" | "deleted"> {
  readonly origin: string;
  readonly isForeign: boolean;
  readonly names: readonly string[];
}

export interface Counted<Row> {
  /** By `origin`, as text. */
  readonly counts: ReadonlyMap<string, PresentCounts>;
  readonly rows: readonly Row[];
}

/**
 * Reads the counts, and then runs `query`, each of whose rows is a `Row` as JSON, all in one round trip. The order matters: a
 * connection that has reported before the first step is in the counts, and a write that is in the counts is seen by the query.
 */
export async function countsAnd<Row>(connection: Connection, wanted: Wanted, query?: string): Promise<Counted<Row>> {
  const statements = [activityQuery(connection), countsQuery(wanted), query ?? "select where false"];
  const results = await connection.askEach(["select pg_stat_clear_snapshot()", ...statements]);
  const [[activity], totals, rows] = results.slice(1).map((texts) => texts.map((text) => JSON.parse(text))) as [
    [Activity],
    Totals[],
    Row[],
  ];
  const { at, epoch, completeAfter, deletes } = activity;
  const counts = totals.map(({ origin, isForeign, names, ...own }): [string, PresentCounts] => {
    const deletesCompleteAfter = Math.max(
      0,
      ...deletes.flatMap((each) => (names.includes(each.table) ? each.completeAfter : [])),
    );
    return [origin, { ...own, at, epoch: isForeign ? "" : epoch, completeAfter, deletesCompleteAfter }];
  });
  return { counts: new Map(counts), rows };
}
