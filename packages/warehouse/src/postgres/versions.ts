// The version of a table's rows. PostgreSQL's counters lag and can be reset, so it takes a scan.
import type { Hash, Relation } from "@whorl/core";
import type { TableVersion } from "../engine.ts";
import { type Ask, records, texts } from "../shared/rows.ts";
import { localName, oidOf } from "./names.ts";
import { SHAPE } from "./stamps.ts";

/** Hashing rows costs about as much as copying them; reading who wrote them, a fifth of that. */
const HASHED_BYTES = 256 * 2 ** 20;
const HASHED_SOURCE_BYTES = 32 * 2 ** 20;
const SCANNED_BYTES = 10 * 2 ** 30;

function sumOf(relation: Relation, value: string): string {
  return `(select concat(count(*), ' ', sum(hashtextextended(${value}::text, 0))) from ${localName(relation)} as _whorl_row)`;
}

const contentOf = (relation: Relation): string => sumOf(relation, "row(_whorl_row.*)");

/** With `ifCheap`, undefined for a large table. */
export async function checksumOf(
  ask: Ask,
  relation: Relation,
  hash: Hash,
  ifCheap: boolean,
): Promise<string | undefined> {
  const limit = ifCheap ? `and pg_table_size(c.oid) <= ${HASHED_BYTES}` : "";
  const [sum] = await texts(
    ask,
    `select concat(${SHAPE}, ' ', ${contentOf(relation)}) from pg_class c where c.oid = ${oidOf(relation)} ${limit}`,
  );
  return sum && hash(sum);
}

/** Every insert and update leaves its transaction's id on the row, and every delete lowers the count. */
export async function versionOf(ask: Ask, relation: Relation, hash: Hash): Promise<TableVersion> {
  const [found] = await records<"is_foreign" | "shape" | "rows">(
    ask,
    `with recursive family (oid) as (
       select ${oidOf(relation)}::oid union select inhrelid from pg_inherits join family on inhparent = oid
     ), whole as (
       select sum(pg_table_size(oid)) as size, bool_or(relkind = 'f') as is_foreign from family join pg_class using (oid)
     )
     select is_foreign, ${SHAPE} as shape, case
       when is_foreign then null
       when size <= ${HASHED_SOURCE_BYTES} then ${contentOf(relation)}
       when size <= ${SCANNED_BYTES} then concat_ws(' ', c.oid, c.relfilenode, ${sumOf(relation, "xmin")},
         (select string_agg(attnum::text, ',' order by attnum) from pg_attribute where attrelid = c.oid and not attisdropped))
     end as rows
     from whole, pg_class c where c.oid = ${oidOf(relation)}`,
  );
  if (found?.rows) return { version: hash(`${found.shape} ${found.rows}`), isChecksum: true };
  return found?.is_foreign === "true"
    ? { unknown: "is a foreign table" }
    : { unknown: "is over 10 GB", tooLarge: true };
}

/** What `versionOf` would give, in one round trip, for each that is a small table with no partitions. */
export async function smallVersionsOf(
  ask: Ask,
  relations: readonly Relation[],
  hash: Hash,
): Promise<(TableVersion | undefined)[]> {
  const queries = relations.map(
    (relation, at) => `select ${at} as at, ${SHAPE} as shape, ${contentOf(relation)} as rows from pg_class c
      where c.oid = ${oidOf(relation)} and relkind in ('r', 'm') and not relhassubclass and pg_table_size(c.oid) <= ${HASHED_SOURCE_BYTES}`,
  );
  const versions: TableVersion[] = [];
  for (const { at, shape, rows } of await records<"at" | "shape" | "rows">(ask, queries.join("\nunion all "))) {
    versions[Number(at)] = { version: hash(`${shape} ${rows}`), isChecksum: true };
  }
  return versions;
}
