// How a query's columns differ from its table's, and the SQL that brings the table into line.
import type { Column, Relation } from "@whorl/core";
import type { Dialect } from "../dialect.ts";

export interface Retyping {
  readonly from: Column;
  readonly to: Column;
}

export interface ColumnDifference {
  readonly added: readonly Column[];
  readonly removed: readonly Column[];
  readonly retyped: readonly Retyping[];
  /** Text columns that need more room, which counts as no change of schema. */
  readonly widened: readonly Retyping[];
}

/** All that SQLite keeps of a query's types. An expression has none, and a date is `NUM` as a decimal is. */
function storageOf({ type }: Column): string | undefined {
  if (/int/i.test(type)) return "integer";
  if (/char|clob|text/i.test(type)) return "text";
  return /real|floa|doub/i.test(type) ? "real" : undefined;
}

/** Undefined for anything but text of varying length. */
function roomOf({ type }: Column): number | undefined {
  const match = /^(?:varchar|character varying|text)(?:\((\d+)\))?$/i.exec(type);
  return match ? Number(match[1] ?? Number.POSITIVE_INFINITY) : undefined;
}

function compare(dialect: Dialect, from: Column, to: Column): "same" | "widened" | "retyped" {
  if (!dialect.traits.typed) {
    const [before, after] = [storageOf(from), storageOf(to)];
    return before && after && before !== after ? "retyped" : "same";
  }
  const [room, needed] = [roomOf(from), roomOf(to)];
  if (room !== undefined && needed !== undefined) return needed > room ? "widened" : "same";
  return from.type.toLowerCase() === to.type.toLowerCase() ? "same" : "retyped";
}

export function columnDifference(
  dialect: Dialect,
  table: readonly Column[],
  query: readonly Column[],
): ColumnDifference {
  const keyOf = ({ name }: Column): string => dialect.columnKey(name);
  const given = new Map(query.map((column) => [keyOf(column), column]));
  const held = new Set(table.map(keyOf));
  const pairs = table.flatMap((from) => {
    const to = given.get(keyOf(from));
    return to ? [{ from, to: { ...to, name: from.name } }] : [];
  });
  return {
    added: query.filter((column) => !held.has(keyOf(column))),
    removed: table.filter((column) => !given.has(keyOf(column))),
    retyped: pairs.filter(({ from, to }) => compare(dialect, from, to) === "retyped"),
    widened: pairs.filter(({ from, to }) => compare(dialect, from, to) === "widened"),
  };
}

export function addColumnStatement(dialect: Dialect, table: Relation, { name, type }: Column): string {
  return `alter table ${dialect.name(table)} add column ${dialect.quote(name)} ${type}`.trimEnd();
}

/** Fails, or gives a row, if a value cannot take the new type. SQLite's own cast never fails: it makes text 0. */
export function uncastableQuery(dialect: Dialect, table: Relation, { from, to }: Retyping): string {
  const value = dialect.quote(from.name);
  const lost = dialect.traits.typed
    ? `${value} is not null and cast(${dialect.cast(value, to.type)} as varchar) is null`
    : `${to.kind !== "text"} and cast(${value} as numeric) <> ${value}`;
  return `select ${value} from ${dialect.name(table)} where ${lost} limit 1`;
}

/** Copies every row to an empty table of another shape. Columns that it lacks are left behind. */
export function copyStatement(
  dialect: Dialect,
  from: { readonly table: Relation; readonly columns: readonly Column[] },
  to: { readonly table: Relation; readonly columns: readonly Column[] },
): string {
  const shared = to.columns.flatMap((column) => {
    const old = from.columns.find(({ name }) => dialect.columnKey(name) === dialect.columnKey(column.name));
    const name = dialect.quote(column.name);
    return old ? [{ name, value: old.type === column.type ? name : dialect.cast(name, column.type) }] : [];
  });
  const [names, values] = [shared.map(({ name }) => name), shared.map(({ value }) => value)];
  return `insert into ${dialect.name(to.table)} (${names.join(", ")})\nselect ${values.join(", ")} from ${dialect.name(from.table)}`;
}
