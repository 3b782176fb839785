// What a load's rows mean for its table, under each strategy. Nothing here touches the table itself.
import type { Column, Relation } from "@whorl/core";
import { addColumnStatement, changeStatements, type Key, type Method, type RowChange, SOURCE } from "@whorl/dialects";
import { countRows } from "../incremental/counting.ts";
import { comparable, holdsJust } from "../incremental/same-rows.ts";
import type { Intake } from "./intake.ts";
import { columnNamed, keyOf, refuseNulls, withOneRowAKey } from "./keys.ts";
import { type Load, named } from "./load.ts";
import { newRows } from "./new-rows.ts";
import { copyWhole } from "./retyping.ts";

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

/** A column that has a `data_type` is there whether or not a row has it. The engine's spelling of each type is taken. */
async function withDeclared(load: Load, intake: Intake, kept: readonly Column[]): Promise<Intake> {
  const { session, dialect } = load;
  for (const column of load.expected.declared) {
    if (named([...intake.columns, ...kept], column.name)) continue;
    await session.run(addColumnStatement(dialect, intake.table, column));
  }
  return { ...intake, columns: await session.columns(intake.table) };
}

/** Without a cursor a file is appended whole, which is seldom meant for one that has grown. */
async function warnOfRepeats({ job, session, dialect, settings, target, held }: Load, intake: Intake): Promise<void> {
  if (!isSameShape(held, intake.columns)) return;
  const [table, cells] = [dialect.name(target), held.map((column) => comparable(dialect, column))];
  const rows = await countRows(job, `(select 1 as one from ${table} limit ${intake.count + 1}) as counted`);
  if (rows === 0 || rows > intake.count) return;
  const missing = `select ${cells} from ${table} except select ${cells} from ${dialect.name(intake.table)}`;
  if ((await session.query(`select 1 from (${missing}) as missing limit 1`)).rows.length > 0) return;
  const text =
    "The file has every row of the table, and they are appended again. For a file that grows, give a cursor, or use replace or merge";
  job.worker.request.emit({ kind: "warning", name: "SourceReading", text, place: { file: settings.path } });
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
  await copyWhole(load, { table: target, columns: held }, { table, columns }, "table");
  for (const sql of changeStatements(dialect, { ...change, target: table })) await session.run(sql);
  return table;
}

async function changing(load: Load, intake: Intake, key: Key | undefined): Promise<Effect> {
  const { target, held } = load;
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
  const keepsOthers = change.method.kind === "merge" || columns.length === held.length;
  if (key && keepsOthers && (await holdsJust(load.job, target, intake, key))) return NONE;
  return { kind: "change", change, count };
}

export async function effectOf(load: Load, given: Intake): Promise<Effect> {
  const { settings, target, held } = load;
  const { strategy, cursor, format } = settings;
  let intake = await withDeclared(load, given, strategy === "replace" ? [] : held);
  if (cursor && intake.count > 0) columnNamed(load, intake, cursor, "cursor");
  if (strategy === "replace") {
    const isSame = isSameShape(held, intake.columns) && (await holdsJust(load.job, target, intake));
    return isSame ? NONE : { kind: "whole", table: intake.table, count: intake.count };
  }
  if (intake.count === 0) return changing(load, intake, undefined);
  if (strategy === "append") {
    if (!cursor && format !== "script") await warnOfRepeats(load, intake);
    return changing(load, cursor && format !== "script" ? await newRows(load, intake, cursor) : intake, undefined);
  }
  const key = keyOf(load, intake);
  await refuseNulls(load, intake, key.parts, "unique_key");
  if (strategy === "merge") intake = await withOneRowAKey(load, intake, key);
  return changing(load, intake, key);
}
