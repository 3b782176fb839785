// What decides how a relation can be replaced: its columns, what is attached to it, and what else depends on it.
import type { Relation } from "@whorl/core";
import type { Ask } from "../../shared/rows.ts";
import { REFERENCES } from "../attachments/foreign-keys.ts";
import { ATTACHED, type Attached, parseAttached } from "../attachments/listing.ts";
import { oidOf } from "../names.ts";

export interface OutlineColumn {
  readonly name: string;
  /** With its collation. */
  readonly type: string;
}

/** Another table's foreign key to this one. */
export interface Reference {
  readonly table: string;
  /** Whether deleting a row does nothing to the rows that refer to it. */
  readonly inert: boolean;
}

export interface Outline extends Attached {
  readonly owner: string;
  readonly unlogged: boolean;
  /** Whether it is a table that can be given any rows: not a foreign one, and without generated columns. */
  readonly takesRows: boolean;
  /** Whether a sequence goes with one of its columns. */
  readonly ownsSequence: boolean;
  /** What would be lost if another relation took its name, such as "is in a publication". Its views and attachments aside. */
  readonly tie: string | null;
  readonly columns: readonly OutlineColumn[];
  readonly references: readonly Reference[];
}

/** What follows is SQL over `pg_class c`. */
const COLUMNS = "pg_attribute where attrelid = c.oid and attnum > 0 and not attisdropped";

export const COLUMN_LIST = `array(select json_build_object('name', attname,
  'type', concat(format_type(atttypid, atttypmod), ' collate ' || nullif(attcollation, 0)::regcollation)) from ${COLUMNS} order by attnum)`;

/** Anything but a view, a foreign key or one of its own attachments, such as a function that returns its rows. */
const OTHER_DEPENDENT = `select pg_describe_object(classid, objid, objsubid) from pg_depend d
  where (refclassid, refobjid) in (('pg_class'::regclass, c.oid), ('pg_type'::regclass, c.reltype)) and deptype = 'n'
    and classid <> 'pg_constraint'::regclass
    and not exists (select from pg_rewrite r where classid = 'pg_rewrite'::regclass and r.oid = objid and ev_type = '1')
    and not exists (select from pg_depend o where (o.classid, o.objid, o.refobjid) = (d.classid, d.objid, c.oid) and o.deptype <> 'n')
  limit 1`;

const TIE = `case when relkind in ('r', 'p') then case
  when relkind = 'p' or exists (select from pg_inherits where inhparent = c.oid) then 'has partitions'
  when exists (select from pg_publication) and (c.relnamespace::regnamespace::text, c.relname) in
    (select quote_ident(schemaname), tablename from pg_publication_tables) then 'is in a publication'
  when exists (select from ${REFERENCES} and relhastriggers and confrelid = c.oid
    and not pg_has_role((select relowner from pg_class where oid = conrelid), 'usage')) then 'is referred to by another owner''s table'
  else 'is used by the ' || (${OTHER_DEPENDENT}) end end`;

const OUTLINE = `select json_build_object(${ATTACHED}, 'owner', relowner::regrole, 'unlogged', relpersistence = 'u',
    'takesRows', relkind in ('r', 'p') and not exists (select from ${COLUMNS} and attgenerated <> ''),
    'ownsSequence', exists (select from pg_depend join pg_sequence on seqrelid = objid
      where classid = 'pg_class'::regclass and refclassid = classid and refobjid = c.oid),
    'tie', ${TIE}, 'columns', ${COLUMN_LIST},
    'references', array(select json_build_object('table', conrelid::regclass, 'inert', confdeltype = 'a')
      from ${REFERENCES} and relhastriggers and confrelid = c.oid)
  )::text from pg_class c where c.oid = wanted`;

/** Undefined for each that is not there. */
export async function outlinesOf(ask: Ask, ...relations: Relation[]): Promise<(Outline | undefined)[]> {
  if (relations.length === 0) return [];
  const wanted = relations.map((relation, at) => `(${at}, ${oidOf(relation)})`);
  const { rows } = await ask(`select (${OUTLINE}) from (values ${wanted}) as asked (place, wanted) order by place`);
  return rows.map(([json]) => (json === null ? undefined : parseAttached<Outline>(String(json))));
}

export function haveSameColumns(first: Pick<Outline, "columns">, second: Pick<Outline, "columns">): boolean {
  return JSON.stringify(first.columns) === JSON.stringify(second.columns);
}
