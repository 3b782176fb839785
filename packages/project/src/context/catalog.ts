// What templates ask of the warehouse's catalog. At parse time every answer is empty.
import type { ListedRelation, Relation, Schema } from "@whorl/core";
import type { Eventually } from "@whorl/jinja";
import type { NodeContext } from "./node-context.ts";
import { ColumnValue } from "./objects/column.ts";
import { RelationValue } from "./objects/relation.ts";

function listed(context: NodeContext, { relation, kind }: ListedRelation): RelationValue {
  return RelationValue.of(context.dialect, relation, kind);
}

/** A name without a database is in the target's. */
function placed<T extends Schema>({ session }: NodeContext, name: T): T {
  return name.database ? name : { ...name, database: (session.target.database ?? null) as string | null };
}

export function describe(context: NodeContext, sql: string): Eventually<ColumnValue[]> {
  if (!context.mode.execute) return [];
  return context.warehouse
    .describe(context.mode.redirect(sql))
    .then((columns) => columns.map(({ name, type }) => ColumnValue.described(context.dialect, name, type)));
}

/** Empty for a relation that is not there. */
export function columnsOf(context: NodeContext, value: RelationValue): Eventually<ColumnValue[]> {
  if (!context.mode.execute) return [];
  const { query, location, schema, type } = value.state;
  if (query !== undefined) return describe(context, query);
  if (type === "cte") return [];
  // A temporary table has no schema, and a file is in no catalog.
  if (location !== undefined || !schema) return describe(context, `select * from ${value.str()}`);
  const standIn = context.mode.standIn(placed(context, value.relation));
  if (standIn && (standIn.state.query !== undefined || !standIn.equals(value))) return columnsOf(context, standIn);
  return context.warehouse
    .columns(placed(context, value.relation))
    .then((columns) => columns.map(({ name, type }) => ColumnValue.described(context.dialect, name, type)));
}

export function findRelation(context: NodeContext, relation: Relation): Eventually<RelationValue | null> {
  if (!context.mode.execute) return null;
  const wanted = placed(context, relation);
  const standIn = context.mode.standIn(wanted);
  if (standIn) return standIn;
  return context.warehouse.find(wanted).then((found) => (found ? listed(context, found) : null));
}

export function relationsIn(context: NodeContext, schema: Schema): Eventually<RelationValue[]> {
  if (!context.mode.execute) return [];
  return context.warehouse.relations(placed(context, schema)).then((all) => all.map((each) => listed(context, each)));
}

export function schemasIn(context: NodeContext, database: string | null): Eventually<string[]> {
  if (!context.mode.execute) return [];
  const unquoted = database && context.dialect.unquote(database);
  return context.warehouse
    .schemas(placed(context, { database: unquoted, schema: "" }).database)
    .then((all) => [...all]);
}
