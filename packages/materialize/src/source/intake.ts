// Brings a file's or a script's rows into a table of their own, which nothing reads yet.

import { setImmediate } from "node:timers/promises";
import { type Column, type Relation, WhorlError } from "@whorl/core";
import {
  dataFile,
  fittedColumns,
  type Greatest,
  launchOf,
  openCsvSource,
  type ReadOptions,
  readJsonFile,
  readLoader,
  type SourceRows,
  type Table,
} from "@whorl/loaders";
import { StatementError } from "@whorl/warehouse";
import { countRows } from "../history/counting.ts";
import { copyWithColumns, emptyWorkTable } from "../history/retyping.ts";
import { type Load, named } from "./load.ts";
import { loaderContext } from "./loader-context.ts";

const PROGRESS_ROWS = 500_000;
const PROGRESS_MS = 3000;

export interface Intake extends Pick<SourceRows, "columns" | "untyped" | "greatest"> {
  readonly table: Relation;
  readonly count: number;
}

/** Reports a count of rows now and then, and lets Ctrl-C and the other workers in. */
function ticking({ node, emit, signal }: Load, verb: string): ReadOptions["tick"] {
  let [told, toldAt] = [0, Date.now()];
  return async (rows) => {
    if (rows - told >= PROGRESS_ROWS || Date.now() - toldAt >= PROGRESS_MS) {
      [told, toldAt] = [rows, Date.now()];
      emit({ kind: "progress", node, text: `${rows.toLocaleString("en")} rows ${verb}` });
    }
    await setImmediate();
    if (signal.aborted) throw new WhorlError("CANCELLED", "Cancelled");
  };
}

function optionsOf(load: Load): ReadOptions {
  const said = new Set<string>();
  const warn: ReadOptions["warn"] = (text, place) => {
    if (!said.has(text)) load.emit({ kind: "warning", name: "SourceReading", text, place });
    said.add(text);
  };
  return { expected: load.expected, warn, tick: ticking(load, "read") };
}

async function* counted(load: Load, batches: Table["batches"]): Table["batches"] {
  const tick = ticking(load, "staged");
  let count = 0;
  for await (const rows of batches) {
    yield rows;
    count += rows.length;
    await tick(count);
  }
}

/** Without a row there are no columns but those that the table has, or the properties name. */
function columnless(load: Load): Pick<SourceRows, "columns" | "untyped"> {
  const { held, declared, names, dialect } = load.expected;
  const typed = [...declared, ...held];
  const columns: Column[] = [];
  for (const name of names) {
    if (!named(columns, name))
      columns.push({ type: dialect.typeFor("text"), kind: "text", ...named(typed, name), name });
  }
  return { columns, untyped: columns.flatMap(({ name }) => (named(typed, name) ? [] : name)) };
}

async function write(load: Load, { batches, ...reading }: SourceRows): Promise<Intake | undefined> {
  const isBare = reading.columns.length === 0;
  const { columns, untyped } = isBare ? columnless(load) : reading;
  if (columns.length === 0) return undefined;
  const table = await emptyWorkTable(load, "delta", columns);
  const count = isBare ? 0 : await load.session.insertRows(table, columns, counted(load, batches));
  return { ...reading, columns, untyped, table, count };
}

/** The engine reads a large, plain file itself, while whorl checks that it is plain. If it is not, whorl reads it. */
async function fromCsv(load: Load): Promise<Intake | undefined> {
  const { session, settings, project } = load;
  const source = dataFile(project.dir, settings.path);
  const csv = openCsvSource(source, settings.delimiter, optionsOf(load));
  const bulk = session.copyCsv && (await csv.bulk());
  if (bulk) {
    const { columns, untyped } = bulk;
    const table = await emptyWorkTable(load, "delta", columns);
    const copying = session.copyCsv?.(table, columns, bulk);
    const [copied, verified] = await Promise.allSettled([copying, bulk.verify()]);
    if (verified.status === "rejected") throw verified.reason;
    if (copied.status === "rejected" && !(copied.reason instanceof StatementError)) throw copied.reason;
    const count = copied.status === "fulfilled" ? copied.value : undefined;
    if (count !== undefined && count === verified.value) return { table, columns, untyped, count };
  }
  return write(load, await csv.read());
}

async function fromParquet(load: Load): Promise<Intake> {
  const { session, settings, dialect, project } = load;
  const { path, file } = dataFile(project.dir, settings.path);
  const rows = session.parquet?.(path);
  if (rows === undefined) {
    const hint = "Save it as CSV or JSON Lines, or load it with a script.";
    throw new WhorlError("UNSUPPORTED", `${dialect.type} does not read Parquet files`, { place: { file }, hint });
  }
  const given = await session.describe(`select * from ${rows}`);
  const columns = await fittedColumns(given, load.expected, file, async ({ name }) => {
    const numbered = `select ${dialect.quote(name)} as cell, row_number() over () as place from ${rows}`;
    const [[place] = []] = (await session.query(`select min(place) from (${numbered}) where cell is not null`)).rows;
    return place ? Number(place) : undefined;
  });
  const asRead = given.map((column, at) => ({ ...column, name: columns[at]?.name ?? column.name }));
  const isRetyped = asRead.some(({ type }, at) => type !== columns[at]?.type);
  const read = await emptyWorkTable(load, isRetyped ? "read" : "delta", asRead);
  await session.run(`insert into ${dialect.name(read)} select * from ${rows}`);
  const table = isRetyped
    ? await copyWithColumns(load, "delta", { table: read, columns: asRead }, columns, "file")
    : read;
  return { table, columns, untyped: [], count: await countRows(load, dialect.name(table)) };
}

/** Undefined where there are no rows, and nothing says what the columns are. */
export async function intakeOf(load: Load, cursor: Greatest | undefined): Promise<Intake | undefined> {
  const { project, node, settings } = load;
  if (settings.format === "csv") return fromCsv(load);
  if (settings.format === "parquet") return fromParquet(load);
  if (settings.format === "jsonl") {
    return write(load, await readJsonFile(dataFile(project.dir, settings.path), optionsOf(load)));
  }
  const how = launchOf(load, node, settings.path, await loaderContext(load, cursor));
  const options = { ...optionsOf(load), cursor: settings.cursor };
  return readLoader(how, options, (reading) => write(load, reading));
}
