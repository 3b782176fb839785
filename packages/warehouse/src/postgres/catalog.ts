// What a PostgreSQL database holds.
import type { Column, Relation, RelationKind, Schema, TableInfo } from "@whorl/core";
import { postgres } from "@whorl/dialects";
import { type Name, partKey } from "@whorl/sql";
import type { Ambient, CatalogEntry } from "../engine.ts";
import { type Ask, records, texts } from "../shared/rows.ts";
import { gatherTables } from "../shared/tables.ts";
import type { Connection } from "./connection.ts";
import { oidOf, storedSchema } from "./names.ts";
import { columnOf } from "./results.ts";
import { IS_REMADE, STAMP } from "./stamps.ts";
import { countsQuery, readCounts } from "./write-counts.ts";

const { literal } = postgres;

/** These are SQL over `pg_class c`. */
export const KIND = "case c.relkind when 'v' then 'view' when 'm' then 'materialized_view' else 'table' end";
const IS_RELATION = "c.relkind in ('r', 'p', 'f', 'v', 'm')";

export async function list(connection: Connection, schemas: readonly Schema[]): Promise<CatalogEntry[]> {
  if (schemas.length === 0) return [];
  const classes = (condition: string): string =>
    `(values ${schemas.map((schema, at) => `(${at}, ${literal(storedSchema(schema))})`)}) as wanted (origin, schema)
     join pg_namespace n on n.nspname = schema join pg_class c on c.relnamespace = n.oid and ${condition}`;
  const { tables, rows } = await readCounts<never, "origin" | "oid" | "name" | "kind" | "stamp" | "is_remade">(
    connection,
    countsQuery(classes("c.relkind in ('r', 'p', 'm')"), "c.oid"),
    `select origin, c.oid, c.relname as name, ${KIND} as kind, ${STAMP} as stamp, ${IS_REMADE} as is_remade from ${classes(IS_RELATION)}`,
  );
  const homes = schemas.map((schema) => postgres.schemaOf(schema));
  return rows.map(({ origin, oid, name, kind, stamp, is_remade }) => {
    const { database, schema } = homes[Number(origin)] as Schema;
    const relation = { database, schema, identifier: name };
    const isRemade = is_remade ? is_remade === "t" : undefined;
    return { relation, kind: kind as RelationKind, stamp, counts: tables.get(oid)?.counts, isRemade };
  });
}

export async function kindOf(ask: Ask, relation: Relation): Promise<RelationKind | undefined> {
  const [kind] = await texts(ask, `select ${KIND} from pg_class c where c.oid = ${oidOf(relation)} and ${IS_RELATION}`);
  return kind as RelationKind | undefined;
}

export async function columnsOf(ask: Ask, relation: Relation): Promise<Column[]> {
  const rows = await records<"name" | "type">(
    ask,
    `select attname as name, format_type(atttypid, atttypmod) as type from pg_attribute
     where attrelid = ${oidOf(relation)} and attnum > 0 and not attisdropped order by attnum`,
  );
  return rows.map(({ name, type }) => columnOf(name, type));
}

export function tablesIn(ask: Ask, schema: Schema): Promise<TableInfo[]> {
  const sql = `select c.relname as name, ${KIND} as kind, obj_description(c.oid, 'pg_class') as comment,
      pg_get_userbyid(c.relowner) as owner, attname as column_name, format_type(atttypid, atttypmod) as data_type,
      col_description(c.oid, attnum) as column_comment
    from pg_namespace n join pg_class c on c.relnamespace = n.oid join pg_attribute on attrelid = c.oid
    where n.nspname = ${literal(storedSchema(schema))} and ${IS_RELATION} and attnum > 0 and not attisdropped
    order by attnum`;
  return gatherTables(ask, schema, sql);
}

const SETTINGS = [
  "TimeZone",
  "DateStyle",
  "IntervalStyle",
  "lc_monetary",
  "lc_numeric",
  "lc_time",
  "default_text_search_config",
  "standard_conforming_strings",
  "transform_null_equals",
  "search_path",
];

export async function ambientOf(ask: Ask): Promise<Ambient & { readonly user: string }> {
  const values = SETTINGS.map((name) => `current_setting('${name}') as "${name}"`);
  const [row] = await records(ask, `select current_date::text as date, current_user as "user", ${values}`);
  const { date = "", user = "", ...settings } = row ?? {};
  return { date, user, settings };
}

export function candidatesOf(name: Name, { settings }: Ambient, database: string, user: string): Relation[] {
  const [identifier = "", schema, own] = name.map((part) => partKey(part, postgres.syntax)).reverse();
  if (schema !== undefined) return [{ database: own ?? database, schema, identifier }];
  const path = (settings.search_path?.match(/"(?:[^"]|"")*"|[^,\s]+/g) ?? []).map((entry) =>
    entry.startsWith('"') ? entry.slice(1, -1).replaceAll('""', '"') : entry.toLowerCase(),
  );
  return path.map((each) => ({ database, schema: each === "$user" ? user : each, identifier }));
}
