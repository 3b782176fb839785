// What a DuckDB database holds, and how whorl recognises what it built.
// DuckDB keeps nothing by which a table can be told from its replacement, so whorl leaves a mark in the comment.

import type { Hash, Relation, Schema, TableInfo } from "@whorl/core";
import { duckdb, storedPart } from "@whorl/dialects";
import type { Name } from "@whorl/sql";
import { lowerAscii } from "@whorl/sql";
import type { Ambient, CatalogEntry } from "../engine.ts";
import { type Ask, records, texts } from "../shared/rows.ts";
import { gatherTables } from "../shared/tables.ts";

const { literal } = duckdb;

/** A mark that is stored already may also hold a count of rows. */
const MARK = /^Built by whorl \(\w+(?:, \d+ rows)?\)$/;

const VIEW_HEAD = `regexp_extract(sql, '^(?:"[^"]*"|[^"])*? AS ')`;
const VIEW_TREE = `json_serialize_sql(sql[length(${VIEW_HEAD}) + 1:])`;
/** A view's statement as it reads once it has been stored. Until then its types are spelled as they were typed. */
const STORED_VIEW = `if(${VIEW_TREE} ->> 'error' = 'true', sql, ${VIEW_HEAD} || json_deserialize_sql(${VIEW_TREE}) || ';')`;

export function newMark(): string {
  return `Built by whorl (${Math.random().toString(36).slice(2, 10)})`;
}

export function isUsersComment(comment: string): boolean {
  return comment !== "" && !MARK.test(comment);
}

/** `mark` is empty for a relation without one. */
export function markStamp(mark: string, columns: number): string {
  return `${mark.replace(/^.*\(|\W/g, "")}:${columns}`;
}

/** A relation without a schema is a temporary one. */
function isIn(place: Schema): string {
  const { database, schema } = duckdb.schemaOf(place);
  if (!schema) return "database_name = 'temp'";
  const home = database === null ? "lower(current_database())" : `lower(${literal(database)})`;
  return `(lower(database_name) = ${home} and lower(schema_name) = lower(${literal(schema)}))`;
}

/** A condition on the `duckdb_*()` functions, whose `column` holds the relation's name. */
export function isRelation(relation: Relation, column: string): string {
  const identifier = storedPart(relation.identifier, relation.quoting?.identifier, duckdb.syntax);
  return `${isIn(relation)} and lower(${column}) = lower(${literal(identifier)})`;
}

export interface Listed extends CatalogEntry {
  /** Whether it has a comment that is not whorl's mark. */
  readonly commented: boolean;
}

interface Listing {
  readonly relations: readonly Listed[];
  /** Whether any table or view has a collation, in whichever schema. Asking that alone would take as long as the listing. */
  readonly collated: boolean;
}

/** There must be at least one schema. */
export async function list(ask: Ask, schemas: readonly Schema[], hash: Hash): Promise<Listing> {
  const origins = `unnest([${schemas.map((schema, at) => `if(${isIn(schema)}, ${at}, null)`)}])`;
  const entry = "[origin::varchar, name, coalesce(comment, ''), coalesce(columns, 0)::varchar, coalesce(text, '')]";
  const [row] = await records<"json" | "collated">(
    ask,
    `select to_json(list(${entry}) filter (origin is not null)) as json, bool_or(contains(sql, ' COLLATE ')) as collated from (
       select ${origins} as origin, table_name as name, comment, column_count as columns, '' as text, sql from duckdb_tables()
       union all
       select ${origins}, view_name, comment, null, if(comment not like 'Built by whorl (%', ${STORED_VIEW}, 'view'), sql
       from duckdb_views() where not internal
     )`,
  );
  // The driver reads one long text far faster than thousands of short ones.
  const found: [origin: string, name: string, comment: string, columns: string, sql: string][] = JSON.parse(
    row?.json || "[]",
  );
  const relations = found.map(([origin, name, comment, columns, sql]): Listed => {
    const { database, schema } = schemas[Number(origin)] as Schema;
    const relation = { database, schema, identifier: name };
    const commented = isUsersComment(comment);
    const stamp = sql && commented ? hash(sql) : markStamp(commented ? "" : comment, Number(columns));
    return { relation, kind: sql ? "view" : "table", commented, stamp };
  });
  return { relations, collated: row?.collated === "true" };
}

/** The stamp of a view whose comment leaves no room for a mark. */
export async function commentedViewStamp(ask: Ask, view: Relation, hash: Hash): Promise<string> {
  const [sql = ""] = await texts(
    ask,
    `select ${STORED_VIEW} from duckdb_views() where ${isRelation(view, "view_name")}`,
  );
  return hash(sql);
}

export function tablesIn(ask: Ask, schema: Schema): Promise<TableInfo[]> {
  const sql = `select r.name, kind, if(regexp_matches(r.comment, ${literal(MARK.source)}), null, r.comment) as comment,
      column_name, data_type, c.comment as column_comment
    from (
      select table_name as name, 'table' as kind, comment from duckdb_tables() where ${isIn(schema)}
      union all select view_name, 'view', comment from duckdb_views() where ${isIn(schema)} and not internal
    ) as r join duckdb_columns() as c on c.table_name = r.name and ${isIn(schema)} order by column_index`;
  return gatherTables(ask, schema, sql);
}

export async function viewStatement(ask: Ask, relation: Relation): Promise<string | undefined> {
  return (await texts(ask, `select sql from duckdb_views() where ${isRelation(relation, "view_name")}`))[0];
}

const SETTINGS = [
  "TimeZone",
  "Calendar",
  "default_collation",
  "default_null_order",
  "default_order",
  "integer_division",
  "ieee_floating_point_ops",
  "old_implicit_casting",
  "preserve_identifier_case",
  "preserve_insertion_order",
  "scalar_subquery_error_on_multiple_rows",
  "search_path",
];

export async function ambientOf(ask: Ask): Promise<Ambient> {
  const values = SETTINGS.map((name) => `current_setting('${name}') as "${name}"`);
  const [row] = await records(ask, `select current_date as date, current_database() as database, ${values}`);
  const { date = "", ...settings } = row ?? {};
  return { date, settings };
}

function searchPath({ settings }: Ambient): Schema[] {
  const database = settings.database ?? null;
  const entries = (settings.search_path ?? "").match(/("[^"]*"|[^,])+/g) ?? [];
  const path = entries.flatMap((entry): Schema[] => {
    const [schema = "", own] = (entry.match(/("[^"]*"|[^.])+/g) ?? [])
      .map((part) => part.replaceAll('"', ""))
      .reverse();
    return [{ database: own ?? database, schema }];
  });
  return [...path, { database, schema: "main" }];
}

/** In a two-part name, the first may be a schema or a database. */
export function candidatesOf(name: Name, ambient: Ambient, within?: Schema): Relation[] {
  const [identifier = "", second, third] = name.map(({ text }) => text).reverse();
  if (second !== undefined && third !== undefined) return [{ database: third, schema: second, identifier }];
  const path = [...(within ? [within, { database: within.database, schema: "main" }] : []), ...searchPath(ambient)];
  if (second === undefined) return path.map(({ database, schema }) => ({ database, schema, identifier }));
  const inDatabase = path.filter(({ database }) => lowerAscii(database ?? "") === lowerAscii(second));
  return [
    ...path.map(({ database }) => ({ database, schema: second, identifier })),
    ...[...inDatabase, { schema: "main" }].map(({ schema }) => ({ database: second, schema, identifier })),
  ];
}
