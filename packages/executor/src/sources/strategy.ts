// What a load's rows mean for its table, under each strategy. Nothing here touches the table itself.
import type { Column, Relation } from "@whorl/core";
import {
  addColumnStatement,
  changeStatements,
  copyStatement,
  hasKeyAmong,
  type Key,
  type Method,
  type RowChange,
  SOURCE,
} from "@whorl/dialects";
import type { Intake } from "./intake.ts";
import { columnNamed, keyOf, refuseNulls, withOneRowAKey } from "./keys.ts";
import { type Load, named } from "./load.ts";

export type Effect =
  | { readonly kind: "none" }
  /** The table is replaced by this one. */
  | { readonly kind: "whole"; readonly table: Relation; readonly count: number }
  | { readonly kind: "change"; readonly change: RowChange; readonly count: number };

const NONE: Effect = { kind: "none" };

function isSameShape(first: readonly Column[], second: readonly Column[]): boolean {
  const textOf = (columns: readonly Column[]): string =>
    JSON.stringify(columns.map(({ name, type }) => [name, type.toLowerCase()]));
  return textOf(first) === textOf(second);
}

/** Whether `rows` are the intake's, each as many times. */
async function isSameAs(load: Load, { table, columns, count }: Intake, rows: string): Promise<boolean> {
  const { dialect, session } = load;
  if ((await load.count(rows)) !== count) return false;
  const cells = columns.map(({ name, kind }, at) => {
    const cell = dialect.quote(name);
    return `${kind === "json" ? dialect.cast(cell, dialect.typeFor("text")) : cell} as c${at}`;
  });
  const both = `select ${cells}, 1 as side from ${dialect.name(table)} union all select ${cells}, -1 from ${rows}`;
  const groups = columns.map((_, at) => `c${at}`);
  const differing = `select 1 from (${both}) as sides group by ${groups} having sum(side) <> 0 limit 1`;
  return (await session.query(differing)).rows.length === 0;
}

/** A column that has a `data_type` is there whether or not a row has it. The engine's spelling of each type is taken. */
async function withDeclared(load: Load, intake: Intake, kept: readonly Column[]): Promise<Intake> {
  const { session, dialect } = load;
  for (const column of load.expected.declared) {
    if (named([...intake.columns, ...kept], column.name)) continue;
    await session.run(addColumnStatement(dialect, intake.table, column));
  }
  return { ...intake, columns: await session.columns(intake.table) };
}

/** A file that grows holds its old rows too. */
async function pastCursor(load: Load, intake: Intake, cursor: string): Promise<Intake> {
  const { session, dialect, target } = load;
  const name = dialect.quote(columnNamed(load, intake, cursor, "cursor").name);
  await refuseNulls(load, intake, [name], "cursor");
  if (!named(load.expected.held, cursor)) return intake;
  const table = dialect.name(intake.table);
  await session.run(`delete from ${table} where ${name} <= (select max(${name}) from ${dialect.name(target)})`);
  return { ...intake, count: await load.count(table) };
}

function methodOf({ settings, dialect }: Load, { columns }: Intake, key: Key | undefined): Method {
  if (!key) return { kind: "append" };
  if (settings.strategy !== "merge") return { kind: "replace", key, predicates: [] };
  const updated = columns.filter(({ name }) => !key.parts.includes(dialect.quote(name)));
  const updates = new Map(updated.map(({ name }) => [name, `${SOURCE}.${dialect.quote(name)}`]));
  return { kind: "merge", key, predicates: [], updates };
}

/** New and wider columns are made in a copy, so that they are published with the rows or not at all. */
async function reshaped(load: Load, change: RowChange, columns: readonly Column[]): Promise<Relation> {
  const { session, dialect, target, held } = load;
  const table = await load.emptyTable("stage", columns);
  await session.run(copyStatement(dialect, { table: target, columns: held }, { table, columns }));
  for (const sql of changeStatements(dialect, { ...change, target: table })) await session.run(sql);
  return table;
}

async function changing(load: Load, intake: Intake, key: Key | undefined): Promise<Effect> {
  const { dialect, target, held } = load;
  const { table: delta, columns, count } = intake;
  if (held.length === 0) return { kind: "whole", table: delta, count };
  const change = { target, delta, columns, method: methodOf(load, intake, key) };
  const after = [
    ...held.map((column) => named(columns, column.name) ?? column),
    ...columns.filter(({ name }) => !named(held, name)),
  ];
  if (!isSameShape(held, after)) return { kind: "whole", table: await reshaped(load, change, after), count };
  if (count === 0) return NONE;
  // `delete+insert` would empty the columns that the rows lack.
  if (key && (change.method.kind === "merge" || columns.length === held.length)) {
    const matched = hasKeyAmong(dialect, { table: target, alias: "held", key, among: dialect.name(delta) });
    if (await isSameAs(load, intake, `${dialect.name(target)} as held where ${matched}`)) return NONE;
  }
  return { kind: "change", change, count };
}

export async function effectOf(load: Load, given: Intake): Promise<Effect> {
  const { settings, dialect, target, held } = load;
  const { strategy, cursor, format } = settings;
  let intake = await withDeclared(load, given, strategy === "replace" ? [] : held);
  if (cursor && intake.count > 0) columnNamed(load, intake, cursor, "cursor");
  if (strategy === "replace") {
    const isSame = isSameShape(held, intake.columns) && (await isSameAs(load, intake, dialect.name(target)));
    return isSame ? NONE : { kind: "whole", table: intake.table, count: intake.count };
  }
  if (intake.count === 0) return changing(load, intake, undefined);
  if (strategy === "append") {
    return changing(load, cursor && format !== "script" ? await pastCursor(load, intake, cursor) : intake, undefined);
  }
  const key = keyOf(load, intake);
  await refuseNulls(load, intake, key.parts, "unique_key");
  if (strategy === "merge") intake = await withOneRowAKey(load, intake, key);
  return changing(load, intake, key);
}
