// A schema's relations with their columns and comments, from a query that gives a row for each column.
import type { RelationKind, Schema, TableInfo } from "@whorl/core";
import { type Ask, records } from "./rows.ts";

type Field = "name" | "kind" | "comment" | "owner" | "column_name" | "data_type" | "column_comment";
type Gathered = Omit<TableInfo, "columns"> & { readonly columns: TableInfo["columns"][number][] };

/** The query gives each relation's columns in order. It may leave out `owner`. */
export async function gatherTables(ask: Ask, { database, schema }: Schema, sql: string): Promise<TableInfo[]> {
  const tables = new Map<string, Gathered>();
  for (const { name, kind, comment, owner, column_name, data_type, column_comment } of await records<Field>(ask, sql)) {
    const relation = { database, schema, identifier: name };
    const table: Gathered = tables.get(name) ?? { relation, kind: kind as RelationKind, comment, owner, columns: [] };
    table.columns.push({ name: column_name, type: data_type, comment: column_comment });
    tables.set(name, table);
  }
  return [...tables.values()];
}
