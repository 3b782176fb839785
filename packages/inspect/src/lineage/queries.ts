// From a node's query to its columns, and to its claims on the columns of the tables that it reads.
import { hasRows, type TraceDoubt } from "@whorl/core";
import { type Clause, EVERY_COLUMN, isGuess, type Origin, traceQuery, type ValueOrigins } from "@whorl/sql";
import type { ColumnId, Traced, TracedNodes } from "./traced.ts";

/** Before a clause that only the render under `is_incremental()` has. */
export const INCREMENTAL = "incremental ";

const DOUBTFUL: Partial<Record<Clause, TraceDoubt>> = {
  pivot: "pivot",
  pattern: "pattern",
  "natural join": "ambiguous",
};

/** The node may use any column of these. */
export function doubtAll(traced: Traced, tables: Iterable<Traced>, doubt: TraceDoubt): void {
  for (const table of tables) {
    traced.claims.push({ table, column: EVERY_COLUMN, doubt });
    traced.doubt ??= doubt;
  }
}

/** A column that a reader names is added to a table whose columns are not all known, and so on upwards. */
function columnOf(all: TracedNodes, table: Traced, column: string): string | undefined {
  const key = all.dialect.columnKey(column);
  if (table.unlisted && !table.columns.has(key)) addColumn(all, table, column, table.unlisted(column));
  return table.columns.get(key)?.name;
}

function claim(all: TracedNodes, traced: Traced, origin: Origin, how: string, doubt?: TraceDoubt): void {
  const { column } = origin;
  if (isGuess(origin)) {
    for (const table of traced.tables) traced.claims.push({ table, column, doubt: doubt ?? "ambiguous" });
    return;
  }
  const table = all.tableOf(origin.table, traced);
  if (!table) return;
  if (column !== EVERY_COLUMN) for (const each of all.withTwins(table)) columnOf(all, each, column);
  traced.claims.push(doubt ? { table, column, doubt } : { table, column, how });
}

/** A column that is there already gains the value's origins. */
export function addColumn(all: TracedNodes, traced: Traced, name: string, { origins, copied }: ValueOrigins): void {
  const key = all.dialect.columnKey(name);
  const before = traced.columns.get(key);
  const parents: ColumnId[] = [...(before?.parents ?? [])];
  traced.columns.set(key, {
    name: before?.name ?? name,
    parents,
    copied: copied && origins.length > 0 && before?.copied !== false,
    doubt: origins.some(isGuess) ? "ambiguous" : before?.doubt,
  });
  for (const origin of origins) {
    const table = isGuess(origin) ? undefined : all.tableOf(origin.table, traced);
    if (!table || table === traced || origin.column === EVERY_COLUMN) {
      claim(all, traced, origin, table === traced ? `${INCREMENTAL}select` : "select");
      continue;
    }
    for (const parent of all.withTwins(table)) {
      const [node, column] = [parent.node.unique_id, columnOf(all, parent, origin.column)];
      const isKnown = before?.parents.some((each) => each.node === node && each.column === column);
      if (column !== undefined && !isKnown) parents.push({ node, column });
    }
  }
}

/** `isIncremental` is for a node's second query, whose findings add to those of the first. */
export function traceSql(all: TracedNodes, traced: Traced, sql: string, isIncremental: boolean): void {
  const { node } = traced;
  const { columns, unlisted, uses, tables, lost } = traceQuery(sql, all.dialect.syntax, (name) => {
    const table = all.tableOf(name, traced);
    return table && !table.unlisted ? [...table.columns.values()].map((column) => column.name) : undefined;
  });
  const read = tables.flatMap((name) => all.tableOf(name, traced) ?? []);
  for (const table of read) {
    traced.tables.add(table);
    if (table.unlisted && table !== traced) traced.openTables.add(table);
  }
  if (lost) doubtAll(traced, [...read, ...all.parentsOf(traced)], lost);
  for (const use of uses) {
    const doubt = DOUBTFUL[use.clause];
    claim(all, traced, use, isIncremental ? INCREMENTAL + use.clause : use.clause, doubt);
    traced.doubt ??= doubt;
  }
  if (!hasRows(node)) {
    // An audit counts its rows, so what its `*` gives matters only where `fail_calc` names it.
    if (node.resource_type === "test") return;
    for (const { origins } of unlisted ? [...columns, unlisted(EVERY_COLUMN)] : columns) {
      for (const origin of origins) claim(all, traced, origin, "select");
    }
    return;
  }
  // Readers without a `ref` may have come first, and named columns.
  if (!isIncremental) traced.columns.clear();
  for (const column of columns) addColumn(all, traced, column.name, column);
  if (isIncremental) return;
  traced.passedOn = unlisted;
  // A snapshot adds columns of its own.
  traced.unlisted = unlisted ?? (node.resource_type === "snapshot" ? traced.unlisted : undefined);
}

/** A `*` over a table whose columns are not all known passes on those that are, whether or not a reader names them. */
export function passOnKnownColumns(all: TracedNodes, traced: Traced): void {
  const { passedOn } = traced;
  if (!passedOn) return;
  for (const table of traced.openTables) {
    for (const [key, { name }] of table.columns) {
      if (traced.columns.has(key)) continue;
      const value = passedOn(name);
      const isItself = (origin: Origin): boolean =>
        origin.column === name && all.tableOf(origin.table, traced) === table;
      if (value.origins.some(isGuess)) traced.claims.push({ table, column: name, doubt: "ambiguous" });
      else if (value.copied && value.origins.some(isItself)) addColumn(all, traced, name, value);
    }
  }
}
