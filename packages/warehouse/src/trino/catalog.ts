// What Trino's catalogs hold, and how whorl recognises what it built.
import type { Column, Hash, Relation, RelationKind, Schema, TableInfo } from "@whorl/core";
import { trino } from "@whorl/dialects";
import { type Ask, records } from "../shared/rows.ts";
import { StatementError } from "../statement-error.ts";

/** A relation whose database is known. */
export type Placed<T extends Schema> = T & { readonly database: string };

export interface Listed {
  readonly relation: Placed<Relation>;
  readonly kind: RelationKind;
  /** A view's query, and then each column's name and type. */
  readonly shape: readonly string[];
}

const { quote } = trino;
/** Each table is a stage of the query, and a query may have 150. */
const TABLES_AT_ONCE = 40;

export function lowered(name: string): string {
  return trino.literal(name.toLowerCase());
}

/** A condition on a schema, and perhaps one relation, given the columns that name them. */
function within({ schema, identifier }: Schema & Partial<Relation>, schemaColumn: string, nameColumn: string): string {
  return `${schemaColumn} = ${lowered(schema)}${identifier === undefined ? "" : ` and ${nameColumn} = ${lowered(identifier)}`}`;
}

/** The relations of a schema, or just the one that `place` names. */
export async function list(ask: Ask, place: Placed<Schema & Partial<Relation>>): Promise<Listed[]> {
  const { database, schema } = place;
  const from = (table: string): string =>
    `${quote(database)}.information_schema.${table} where ${within(place, "table_schema", "table_name")}`;
  const rows = await records<"name" | "at" | "kind" | "text">(
    ask,
    `select table_name as name, ordinal_position as at, 'table' as kind, column_name || ' ' || data_type as text from ${from("columns")}
     union all select table_name, 0, 'view', view_definition from ${from("views")}
     union all select name, 0, 'materialized_view', definition || coalesce(comment, '') from system.metadata.materialized_views
       where catalog_name = ${lowered(database)} and ${within(place, "schema_name", "name")}`,
  );
  const found = new Map<string, { relation: Placed<Relation>; kind: RelationKind; shape: string[] }>();
  for (const { name, kind, text } of rows.sort((a, b) => Number(a.at) - Number(b.at))) {
    const listed = found.get(name) ?? {
      relation: { database, schema, identifier: name },
      kind: kind as RelationKind,
      shape: [],
    };
    listed.shape.push(text);
    found.set(name, listed);
  }
  return [...found.values()];
}

/** Each Iceberg table's current snapshot, which every write replaces. Undefined for any other table. */
export async function snapshotsOf(ask: Ask, tables: readonly Relation[]): Promise<(string | undefined)[]> {
  const snapshots: (string | undefined)[] = [];
  for (let start = 0; start < tables.length; start += TABLES_AT_ONCE) {
    const some = tables.slice(start, start + TABLES_AT_ONCE);
    const queries = some.map(({ database, schema, identifier }, at) => {
      const refs = trino.name({ database, schema, identifier: `${identifier}$refs` });
      return `select ${at} as at, snapshot_id from ${refs} where name = 'main'`;
    });
    try {
      const rows = await records<"at" | "snapshot_id">(ask, queries.join(" union all "));
      snapshots.push(...some.map((_, at) => rows.find((row) => Number(row.at) === at)?.snapshot_id ?? "none"));
    } catch (error) {
      if (!(error instanceof StatementError)) throw error;
      // One has been dropped meanwhile, or is of another format.
      for (const table of some) snapshots.push(some.length > 1 ? (await snapshotsOf(ask, [table]))[0] : undefined);
    }
  }
  return snapshots;
}

/** A result and the catalog differ in how they quote a row's fields. */
export function stampOf(shape: readonly string[], snapshot: string | undefined, hash: Hash): string {
  return hash(`${snapshot} ${shape.join("\n")}`.replaceAll('"', ""));
}

export function shapeOf(columns: readonly Column[]): string[] {
  return columns.map(({ name, type }) => `${name} ${type}`);
}

export async function tablesOf(ask: Ask, schema: Placed<Schema>): Promise<TableInfo[]> {
  const rows = await records<"relation" | "name" | "type" | "comment">(
    ask,
    `select table_name as relation, 0 as at, null as name, null as type, comment from system.metadata.table_comments
       where catalog_name = ${lowered(schema.database)} and schema_name = ${lowered(schema.schema)}
     union all select table_name, ordinal_position, column_name, data_type, comment
       from ${quote(schema.database)}.information_schema.columns where table_schema = ${lowered(schema.schema)}
     order by at`,
  );
  return (await list(ask, { database: schema.database, schema: schema.schema })).map(({ relation, kind }) => {
    const own = rows.filter((row) => row.relation === relation.identifier);
    const columns = own
      .filter(({ name }) => name)
      .map(({ name, type, comment }) => ({ name, type, comment: comment || undefined }));
    return {
      relation,
      kind,
      columns,
      comment: own.find(({ name }) => !name)?.comment.replace(/^Built by whorl .*/, "") || undefined,
    };
  });
}
