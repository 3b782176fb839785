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
import { countsAnd } from "./write-counts.ts";

const { literal } = postgres;

/** These are SQL over `pg_class c`. */
export const KIND = "case c.relkind when 'v' then 'view' when 'm' then 'materialized_view' else 'table' end";
const IS_RELATION = "c.relkind in ('r', 'p', 'f', 'v', 'm')";

interface Listed extends Pick<CatalogEntry, "kind" | "stamp"> {
  readonly origin: number;
  readonly oid: string;
  readonly name: string;
  readonly isRemade: boolean | null;
}

export async function list(connection: Connection, schemas: readonly Schema[]): Promise<CatalogEntry[]> {
  if (schemas.length === 0) return [];
  const from = `from (values ${schemas.map((schema, at) => `(${at}, ${literal(storedSchema(schema))})`)}) as wanted (origin, schema)
    join pg_namespace n on n.nspname = schema join pg_class c on c.relnamespace = n.oid`;
  const { counts, rows } = await countsAnd<Listed>(
    connection,
    `select c.oid as origin, c.oid ${from} where c.relkind in ('r', 'p', 'm')`,
    `select json_build_object('origin', origin, 'oid', c.oid::text, 'name', c.relname, 'kind', ${KIND}, 'stamp', ${STAMP},
       'isRemade', ${IS_REMADE})::text ${from} where ${IS_RELATION}`,
  );
  return rows.map(({ origin, oid, name, kind, stamp, isRemade }) => {
    const { database, schema } = postgres.schemaOf(schemas[origin] as Schema);
    const relation = { database, schema, identifier: name };
    return { relation, kind, stamp, counts: counts.get(oid), isRemade: isRemade ?? undefined };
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
