// The server's counts of the rows written to each table, and whether they can be lacking any. A connection reports its
// counts only between transactions, up to 10 seconds late; a reset or a crash loses them; and they can be switched off.
import type { PresentCounts } from "@whorl/core";
import type { Connection } from "./connection.ts";
import { MEMBERS } from "./lookups.ts";
import { type Query, reusable } from "./prepared.ts";
import type { TextRow } from "./results.ts";

/** Before this version an idle connection never reports, and a report can be lost. */
const RELIABLE_VERSION = 150_000;
/** A connection that has been idle for this long has reported all, with time to spare. */
const REPORTED_WITHIN = "15 seconds";
/** Stands for any time, in JSON. */
const ALWAYS = 1e18;

/** SQL over a row of `pg_class`. With this connection's own writes, which the server has yet to add to the totals. */
export function counter(verb: "inserted" | "updated" | "deleted", table: string = "c"): string {
  return `pg_stat_get_tuples_${verb}(${table}.oid) + pg_stat_get_xact_tuples_${verb}(${table}.oid)`;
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
function activityQuery(ownPids: string): string {
  return `select json_build_object('at', extract(epoch from statement_timestamp()), 'epoch', ${EPOCH},
      'snapshot', pg_current_snapshot()::text,
      'completeAfter', coalesce(max(complete_after), 0),
      'deletes', coalesce(json_agg(json_build_object('table', lower(replace(deleted_from, '"', '')), 'completeAfter', complete_after))
        filter (where deleted_from is not null), '[]')) as json
    from pg_stat_activity,
      lateral (select coalesce(state = 'idle' and backend_type = 'client backend', false) as is_idle) as idleness,
      lateral (select case when is_idle then extract(epoch from state_change) else ${ALWAYS} end as complete_after,
        substring(query from '(?i)delete[[:space:]]+from[[:space:]]+([^[:space:];]+)') as deleted_from) as derived
    where datname = current_database() and usesysid is not null and leader_pid is null
      and pid <> all (pg_backend_pid() || ${ownPids}::integer[])
      and not (is_idle and state_change < statement_timestamp() - interval '${REPORTED_WITHIN}')`;
}

/** Reads the activity, and then runs the queries, in one round trip. */
async function activityAnd(
  connection: Connection,
  queries: readonly Query[],
): Promise<[Activity, TextRow<string>[][]]> {
  const activity = reusable(activityQuery, `'{${[...connection.server.pids]}}'`);
  const [, found, ...rest] = await connection.askEach<string[]>(
    "select pg_stat_clear_snapshot()",
    activity,
    ...queries,
  );
  return [JSON.parse(found?.[0]?.json ?? ""), rest];
}

export async function activityOf(connection: Connection): Promise<Activity> {
  return (await activityAnd(connection, []))[0];
}

/**
 * A query for the counts of each table `c` of `from`, with its partitions. `key` is SQL that tells the tables apart. `more` lists
 * further columns, which may be aggregates over `member`.
 */
export function countsQuery(from: string, key: string, more: readonly string[] = []): string {
  return `select ${key} as key, counted.* from ${from}, lateral (
      select left(md5(concat(string_agg(concat(member.oid, ' ', member.relfilenode), ',' order by member.oid), ' ', ${COLUMNS})), 16) as storage,
        sum(${counter("inserted", "member")} + ${counter("updated", "member")}) as written, sum(${counter("deleted", "member")}) as deleted,
        bool_or(member.relkind = 'f') as is_foreign,
        lower(concat_ws('.', '', current_database(), (select nspname from pg_namespace where oid = c.relnamespace), c.relname)) as path
        ${more.map((column) => `, ${column}`).join("")}
      from ${MEMBERS}
    ) as counted`;
}

type CountsField = "key" | "storage" | "written" | "deleted" | "is_foreign" | "path";

export interface Counted<More extends string, Field extends string> {
  /** By `key`. */
  readonly tables: ReadonlyMap<string, { readonly counts: PresentCounts; readonly row: TextRow<CountsField | More> }>;
  /** Those of the last of `queries`. */
  readonly rows: readonly TextRow<Field>[];
}

/**
 * Runs a `countsQuery`, and then `queries`, in one round trip. The order matters: a connection that has reported before the activity
 * is read is in the counts, and a write that is in the counts is seen by all that follows.
 */
export async function readCounts<More extends string = never, Field extends string = never>(
  connection: Connection,
  counting: Query,
  ...queries: Query[]
): Promise<Counted<More, Field>> {
  const [activity, [totals = [], ...results]] = await activityAnd(connection, [counting, ...queries]);
  const tables = (totals as TextRow<CountsField | More>[]).map(
    (row) => [row.key, { counts: countsIn(row, activity), row }] as const,
  );
  return { tables: new Map(tables), rows: results.at(-1) ?? [] };
}

function countsIn(row: TextRow<CountsField>, { at, epoch, completeAfter, deletes }: Activity): PresentCounts {
  const own = deletes.filter(({ table }) => row.path.endsWith(`.${table}`));
  return {
    ...{ storage: row.storage, written: Number(row.written), deleted: Number(row.deleted) },
    ...{ at, epoch: row.is_foreign === "t" ? "" : epoch, completeAfter },
    deletesCompleteAfter: Math.max(0, ...own.map((each) => each.completeAfter)),
  };
}
