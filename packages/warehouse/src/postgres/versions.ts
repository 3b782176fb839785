// What a scan shows of a table's rows: their checksum, and the transactions that wrote them.
import { type Hash, type Observation, type PresentCounts, type Relation, unlessRefused } from "@whorl/core";
import type { Seal, SealOptions, TableVersion } from "../engine.ts";
import { type Ask, texts } from "../shared/rows.ts";
import { StatementError } from "../statement-error.ts";
import type { Connection } from "./connection.ts";
import { classesAt, oidsOf } from "./lookups.ts";
import { localName, oidOf } from "./names.ts";
import { reusable } from "./prepared.ts";
import type { TextRow } from "./results.ts";
import { SHAPE, STAMP, stampOf } from "./stamps.ts";
import { COLUMNS, countsQuery, readCounts, reporting } from "./write-counts.ts";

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

export async function checksumOf(ask: Ask, relation: Relation, hash: Hash): Promise<string | undefined> {
  const [sum] = await texts(
    ask,
    `select concat(${SHAPE}, ' ', (select ${CONTENT} from ${localName(relation)} as _whorl_row))
     from pg_class c where c.oid = ${oidOf(relation)}`,
  );
  return sum && hash(sum);
}

/** Undefined for one that is not there. */
export async function writeCountsOf(
  connection: Connection,
  relations: readonly Relation[],
): Promise<(PresentCounts | undefined)[]> {
  const query = reusable((oids) => countsQuery(classesAt(oids), "place"), oidsOf(relations));
  const { tables } = await readCounts(connection, query);
  return relations.map((_, at) => tables.get(String(at + 1))?.counts);
}

/** What the catalog says of a table with its partitions, besides its counts. */
const FACTS = {
  size: "sum(pg_table_size(member.oid))",
  /** Which table it is. */
  identity: "string_agg(member.oid::text, ',' order by member.oid)",
  shape: SHAPE,
  columns: COLUMNS,
  stamp: STAMP,
  /** These two are what a source's version has besides its writers. */
  file: "c.relfilenode",
  column_numbers:
    "(select string_agg(attnum::text, ',' order by attnum) from pg_attribute where attrelid = c.oid and not attisdropped)",
};
const FACT_COLUMNS = Object.entries(FACTS).map(([name, sql]) => `${sql} as ${name}`);
type Facts = TextRow<keyof typeof FACTS | "is_foreign">;

/** The sizes in bytes up to which a table is scanned for its writers, and for its content. */
interface Limits {
  readonly writers: number;
  readonly content?: number;
}

/** Each is empty where it was not read. */
type Scan = TextRow<"writers" | "content">;
type ScanField = "at" | keyof Scan;

interface Measured {
  readonly facts: Facts;
  readonly scan: Scan;
  readonly observation: Observation;
}

function scanQuery(relation: Relation, at: number, writers: boolean, content: boolean): string {
  return `select ${at} as at, ${writers ? WRITERS : "''"} as writers, ${content ? CONTENT : "''"} as content
    from ${localName(relation)} as _whorl_row`;
}

/** A scan that needs no facts first. It gives no row for a table that is empty, foreign, partitioned or over a limit. */
function guardedScan(relation: Relation, { writers, content }: Limits): string {
  const isPlain = `relkind <> 'f' and not relhassubclass and pg_table_size(oid) <= ${Math.min(writers, content ?? writers)}`;
  return `${scanQuery(relation, 0, true, content !== undefined)}
    where (select ${isPlain} from pg_class where oid = ${oidOf(relation)}) having count(*) > 0`;
}

/**
 * One round trip for the catalog, and one for the rows, which a single table seldom needs. Undefined for a table that is not
 * there, unless it is the only one: that is refused.
 */
async function measure(
  connection: Connection,
  relations: readonly Relation[],
  limits: Limits,
): Promise<(Measured | undefined)[]> {
  const { hash } = connection.server.options;
  const query = reusable((oids) => countsQuery(classesAt(oids), "place", FACT_COLUMNS), oidsOf(relations));
  const early = relations.length === 1 ? relations.map((only) => guardedScan(only, limits)) : [];
  // This connection's own writes are reported as the transaction ends, for the next holder of the lock.
  const counted = await readCounts<keyof typeof FACTS, ScanField>(connection, query, reporting(connection), ...early);
  const found = relations.map((_, at) => counted.tables.get(String(at + 1)));
  let rows = early.length > 0 ? counted.rows : [];
  const queries = relations.flatMap((relation, at) => {
    const facts = found[at]?.row;
    const isUnder = (limit: number = -1): boolean => facts?.is_foreign === "f" && Number(facts.size) <= limit;
    const [writers, content] = [isUnder(limits.writers), isUnder(limits.content)];
    return writers || content ? scanQuery(relation, at, writers, content) : [];
  });
  if (rows.length === 0 && queries.length > 0)
    [rows] = await connection.askEach<[ScanField]>(queries.join("\nunion all "));
  const scans = new Map(rows.map((row) => [Number(row.at), row]));
  return found.map((table, at) => {
    if (!table) return undefined;
    const [facts, scan] = [table.row, scans.get(at) ?? { writers: "", content: "" }];
    const { completeAfter: _after, deletesCompleteAfter: _deletes, ...counts } = table.counts;
    const writers = scan.writers ? hash(`${facts.identity} ${facts.columns} ${scan.writers}`) : undefined;
    const [isSmall, isTiny] = [Number(facts.size) <= SMALL_BYTES, Number(facts.size) <= TINY_BYTES];
    return { facts, scan, observation: { ...counts, writers, isSmall, isTiny } };
  });
}

/** Empty if any cannot be read. */
export async function observe(
  connection: Connection,
  relations: readonly Relation[],
): Promise<(Observation | undefined)[]> {
  const all = await unlessRefused(measure(connection, relations, { writers: SCANNED_BYTES }), StatementError);
  return all?.map((each) => each?.observation) ?? [];
}

/** For a table or a materialized view. A large one gets no checksum. */
export async function sealOf(connection: Connection, relation: Relation, options: SealOptions): Promise<Seal> {
  const limits = {
    writers: options.isInterim ? SMALL_BYTES : SCANNED_BYTES,
    content: options.checksum ? HASHED_BYTES : undefined,
  };
  const measuring = measure(connection, [relation], limits);
  const [measured] = (await (options.checksum ? measuring : unlessRefused(measuring, StatementError))) ?? [];
  if (!measured) return { stamp: await stampOf(connection, relation) };
  const { facts, scan, observation } = measured;
  const checksum = scan.content ? connection.server.options.hash(`${facts.shape} ${scan.content}`) : undefined;
  return { stamp: facts.stamp, checksum, observation };
}

function versionIn({ facts, scan, observation }: Measured, hash: Hash): TableVersion | undefined {
  if (!scan.writers) return undefined;
  const content = scan.content || `${facts.identity} ${facts.file} ${scan.writers} ${facts.column_numbers}`;
  // A row leaves its place only by being written again, or with all the others for a new file.
  const order = hash(`${observation.storage} ${observation.writers}`);
  return { version: hash(`${facts.shape} ${content}`), isChecksum: true, order, observation };
}

export async function versionOf(connection: Connection, relation: Relation): Promise<TableVersion> {
  try {
    const [measured] = await measure(connection, [relation], { writers: SCANNED_BYTES, content: HASHED_SOURCE_BYTES });
    if (!measured) return { unknown: "cannot be read whole (it does not exist)" };
    if (measured.facts.is_foreign === "t") return { unknown: "is a foreign table" };
    return versionIn(measured, connection.server.options.hash) ?? { unknown: "is over 10 GB", tooLarge: true };
  } catch (error) {
    if (!(error instanceof StatementError)) throw error;
    return { unknown: `cannot be read whole (${error.message})` };
  }
}

/** What `versionOf` would give for each that is small, in two round trips for all. */
export async function smallVersionsOf(
  connection: Connection,
  relations: readonly Relation[],
): Promise<(TableVersion | undefined)[]> {
  const limits = { writers: SMALL_BYTES, content: SMALL_BYTES };
  const all = await unlessRefused(measure(connection, relations, limits), StatementError);
  return all?.map((each) => each && versionIn(each, connection.server.options.hash)) ?? [];
}
