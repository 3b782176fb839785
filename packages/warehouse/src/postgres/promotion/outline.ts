// What decides how a relation can be replaced: its columns, what is attached to it, and what refers to it.
import type { Relation } from "@whorl/core";
import { REFERENCES } from "../attachments/foreign-keys.ts";
import { type Attached, attachedAmong } from "../attachments/listing.ts";
import type { Connection } from "../connection.ts";
import { anyIn } from "../lookups.ts";
import { localName, oidOf } from "../names.ts";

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
  /** Whether this user may alter it, and so mark it. */
  readonly ours: boolean;
  readonly unlogged: boolean;
  /** Whether it is a table that can be given any rows: not a foreign one, and without generated columns. */
  readonly takesRows: boolean;
  /** Whether a sequence goes with one of its columns. */
  readonly ownsSequence: boolean;
  readonly columns: readonly OutlineColumn[];
  readonly references: readonly Reference[];
}

const COLUMNS = "pg_attribute where attrelid = c.oid and attnum > 0 and not attisdropped";

const FIELDS: Record<Exclude<keyof Outline, keyof Attached>, string> = {
  owner: "relowner::regrole",
  ours: "pg_has_role(relowner, 'usage')",
  unlogged: "relpersistence = 'u'",
  takesRows: `relkind in ('r', 'p') and not ${anyIn(`${COLUMNS} and attgenerated <> ''`)}`,
  ownsSequence: anyIn(`${COLUMNS} and case when atthasdef or attidentity <> ''
    then pg_get_serial_sequence(c.oid::regclass::text, attname) is not null end`),
  columns: `array(select json_build_object('name', attname,
    'type', concat(format_type(atttypid, atttypmod), ' collate ' || nullif(attcollation, 0)::regcollation)) from ${COLUMNS} order by attnum)`,
  references: `array(select json_build_object('table', conrelid::regclass, 'inert', confdeltype = 'a')
    from ${REFERENCES} and relhastriggers and confrelid = c.oid)`,
};

/** Undefined for each that is not there. */
export async function outlinesOf(connection: Connection, ...relations: Relation[]): Promise<(Outline | undefined)[]> {
  if (relations.length === 0) return [];
  const found = await attachedAmong<Outline>(connection, relations.map(oidOf), FIELDS);
  const byName = new Map(found.map((outline) => [localName(outline.relation), outline]));
  return relations.map((relation) => byName.get(localName(relation)));
}

export function haveSameColumns(first: Pick<Outline, "columns">, second: Pick<Outline, "columns">): boolean {
  return JSON.stringify(first.columns) === JSON.stringify(second.columns);
}
