// What a scan shows of a table's rows: their checksum, and the transactions that wrote them.
import type { Hash, Observation, PresentCounts, Relation } from "@whorl/core";
import type { TableVersion } from "../engine.ts";
import { type Ask, texts } from "../shared/rows.ts";
import { StatementError } from "../statement-error.ts";
import type { Connection } from "./connection.ts";
import { localName, oidOf } from "./names.ts";
import { SHAPE } from "./stamps.ts";
import { COLUMNS, countsAnd } from "./write-counts.ts";

/** A scan of this much takes a few milliseconds, which is less than the round trips that it would take to avoid it. */
export const SMALL_BYTES = 8 * 2 ** 20;
const TINY_BYTES = 256 * 2 ** 10;
/** Hashing rows costs about as much as copying them; reading who wrote them, a fifth of that. */
const HASHED_BYTES = 256 * 2 ** 20;
const HASHED_SOURCE_BYTES = 32 * 2 ** 20;
const SCANNED_BYTES = 10 * 2 ** 30;

/** These are aggregates over `_whorl_row`. */
const CONTENT = "concat(count(*), ' ', sum(hashtextextended(row(_whorl_row.*)::text, 0)))";
/** Every insert and update leaves its transaction's id on the row, and every delete lowers the count. A vacuum changes neither. */
const WRITERS = "concat(count(*), ' ', sum(hashtextextended(xmin::text, 0)))";

/** With `ifCheap`, undefined for a large table. */
export async function checksumOf(
  ask: Ask,
  relation: Relation,
  hash: Hash,
  ifCheap: boolean,
): Promise<string | undefined> {
  const limit = ifCheap ? `and (select size from (${familyOf(relation)}) as whole) <= ${HASHED_BYTES}` : "";
  const [sum] = await texts(
    ask,
    `select concat(${SHAPE}, ' ', (select ${CONTENT} from ${localName(relation)} as _whorl_row))
     from pg_class c where c.oid = ${oidOf(relation)} ${limit}`,
  );
  return sum && hash(sum);
}

/** A query for one row about the table with all its partitions. `heap` leaves out the long values that are stored apart. */
export function familyOf(relation: Relation): string {
  return `with recursive family (oid) as (
      select ${oidOf(relation)}::oid union select inhrelid from pg_inherits join family on inhparent = oid
    )
    select sum(pg_table_size(oid)) as size, sum(pg_relation_size(oid)) as heap, bool_or(relkind = 'f') as is_foreign,
      case when count(*) > 1 then string_agg(oid::text, ',' order by oid) end as members
    from (select oid, (select relkind from pg_class where oid = family.oid) from family) as members`;
}

interface Scan {
  readonly origin: number;
  readonly isForeign: boolean;
  readonly isSmall: boolean;
  readonly isTiny: boolean;
  readonly shape: string;
  readonly columns: string;
  /** Which table it is, with its partitions. */
  readonly identity: string;
  /** What a source's version has besides `writers`. */
  readonly file: string;
  readonly columnNumbers: string;
  /** Null for a table that was not scanned. */
  readonly rows: { readonly writers: string; readonly content?: string } | null;
}

interface Limits {
  /** A table of more bytes than this is not scanned. */
  readonly scanned: number;
  /** Up to this size, its rows are hashed too. */
  readonly hashed?: number;
}

function scanQuery(relation: Relation, origin: number, { scanned, hashed }: Limits): string {
  const scan = (more: string): string =>
    `(select json_build_object('writers', ${WRITERS}${more}) from ${localName(relation)} as _whorl_row)`;
  return `select json_build_object('origin', ${origin}, 'isForeign', is_foreign, 'isSmall', size <= ${SMALL_BYTES}, 'isTiny', size <= ${TINY_BYTES},
      'shape', coalesce(${SHAPE}, ''), 'columns', ${COLUMNS}, 'identity', coalesce(members, c.oid::text), 'file', c.relfilenode,
      'columnNumbers', (select string_agg(attnum::text, ',' order by attnum) from pg_attribute where attrelid = c.oid and not attisdropped),
      'rows', case when is_foreign or size > ${scanned} then null
        ${hashed ? `when size <= ${hashed} then ${scan(`, 'content', ${CONTENT}`)}` : ""}
        ${hashed === scanned ? "" : `else ${scan("")}`} end)::text
    from (${familyOf(relation)}) as whole, pg_class c where c.oid = ${oidOf(relation)}`;
}

function listing(relations: readonly Relation[]): string {
  const rows = relations.map((relation, origin) => `(${origin}, ${oidOf(relation)}::oid)`);
  return `select * from (values ${rows}) as listed (origin, oid)`;
}

/** Undefined for one that is not there. */
export async function writeCountsOf(
  connection: Connection,
  relations: readonly Relation[],
): Promise<(PresentCounts | undefined)[]> {
  const { counts } = await countsAnd(connection, listing(relations));
  return relations.map((_, origin) => counts.get(String(origin)));
}

interface Measured {
  readonly scan: Scan;
  readonly observation: Observation;
}

/** One round trip. */
async function measure(
  connection: Connection,
  relations: readonly Relation[],
  limits: Limits,
): Promise<(Measured | undefined)[]> {
  const { hash } = connection.server.options;
  const query = relations.map((relation, origin) => scanQuery(relation, origin, limits)).join("\nunion all ");
  const { counts, rows: scans } = await countsAnd<Scan>(connection, listing(relations), query);
  return relations.map((_, origin) => {
    const [present, scan] = [counts.get(String(origin)), scans.find((each) => each.origin === origin)];
    if (!present || !scan) return undefined;
    const { completeAfter: _after, deletesCompleteAfter: _deletes, ...counted } = present;
    const { rows, isSmall, isTiny, identity, columns } = scan;
    const writers = rows ? hash(`${identity} ${columns} ${rows.writers}`) : undefined;
    return { scan, observation: { ...counted, writers, isSmall, isTiny } };
  });
}

/** Empty if any cannot be read. With `onlySmall`, a large table gets only its counts. */
export async function observe(
  connection: Connection,
  relations: readonly Relation[],
  onlySmall: boolean = false,
): Promise<(Observation | undefined)[]> {
  const all = await connection.attempt(() =>
    measure(connection, relations, { scanned: onlySmall ? SMALL_BYTES : SCANNED_BYTES }),
  );
  return all instanceof StatementError ? [] : all.map((each) => each?.observation);
}

function versionIn({ scan, observation }: Measured, hash: Hash): TableVersion | undefined {
  const { shape, identity, file, columnNumbers, rows } = scan;
  if (!rows) return undefined;
  const content = rows.content ?? `${identity} ${file} ${rows.writers} ${columnNumbers}`;
  // A row leaves its place only by being written again, or with all the others for a new file.
  const order = hash(`${observation.storage} ${observation.writers}`);
  return { version: hash(`${shape} ${content}`), isChecksum: true, order, observation };
}

export async function versionOf(connection: Connection, relation: Relation): Promise<TableVersion> {
  const limits = { scanned: SCANNED_BYTES, hashed: HASHED_SOURCE_BYTES };
  const all = await connection.attempt(() => measure(connection, [relation], limits));
  if (all instanceof StatementError) return { unknown: `cannot be read whole (${all.message})` };
  const [measured] = all;
  if (measured?.scan.isForeign) return { unknown: "is a foreign table" };
  return (
    (measured && versionIn(measured, connection.server.options.hash)) ?? { unknown: "is over 10 GB", tooLarge: true }
  );
}

/** What `versionOf` would give, in one round trip, for each that is small. */
export async function smallVersionsOf(
  connection: Connection,
  relations: readonly Relation[],
): Promise<(TableVersion | undefined)[]> {
  const all = await connection.attempt(() =>
    measure(connection, relations, { scanned: SMALL_BYTES, hashed: SMALL_BYTES }),
  );
  return all instanceof StatementError
    ? []
    : all.map((each) => each && versionIn(each, connection.server.options.hash));
}
