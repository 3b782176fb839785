// Brings a kept table's columns into line with its query's, as `on_schema_change` says.
import { type Column, labelOf, type Relation, WhorlError } from "@whorl/core";
import {
  addColumnStatement,
  type ColumnDifference,
  columnDifference,
  convertsSilently,
  copyStatement,
  type Retyping,
  type Shape,
  uncastableQuery,
} from "@whorl/dialects";
import { StatementError } from "@whorl/warehouse";
import type { Job } from "../lifecycle/job.ts";

const MODES = ["ignore", "fail", "append_new_columns", "sync_all_columns"] as const;
type Mode = (typeof MODES)[number];

export interface Reshaping extends Shape {
  /** The query's columns that are written, under the table's names for them. */
  readonly written: readonly Column[];
  readonly difference: ColumnDifference;
  /** Whether `after` differs from `before`. */
  readonly alters: boolean;
}

export function schemaChangeMode(job: Job): Mode {
  const given = job.node.config.on_schema_change ?? "ignore";
  const mode = MODES.find((each) => each === given);
  if (mode) return mode;
  job.warn("BadSchemaChange", `on_schema_change '${given}' is none of ${MODES.join(", ")}, so it counts as ignore.`);
  return "ignore";
}

function refusal({ node }: Job, { added, removed, retyped }: ColumnDifference, mode: Mode): WhorlError {
  const faults = [
    ...(mode === "fail" ? added : []).map(({ name }) => `${name} is new`),
    ...removed.map(({ name }) => `${name} is no longer selected`),
    ...(mode === "fail" ? retyped : []).map(({ from, to }) => `${from.name} was ${from.type} and is now ${to.type}`),
  ];
  return new WhorlError(
    "SCHEMA_CHANGED",
    `The columns of ${labelOf(node)} have changed, and on_schema_change is '${mode}': ${faults.join("; ")}`,
    {
      place: node.whorl,
      hint: "Set on_schema_change to append_new_columns or sync_all_columns, or rebuild it with --full-refresh.",
    },
  );
}

/** Throws where the mode allows no such difference. The columns named in `recasts` take the query's type under any mode. */
export function reshapingOf(
  job: Job,
  mode: Mode,
  before: readonly Column[],
  query: readonly Column[],
  recasts: readonly string[] = [],
): Reshaping {
  const { node } = job;
  const { dialect } = job.worker.request.engine;
  const difference = columnDifference(dialect, before, query);
  const { added, removed, retyped, widened } = difference;
  // A contract's types are the declared ones, and the query has been held to them.
  const isDeclared = node.resource_type === "model" && node.contract.enforced;
  const changes = added.length + removed.length + retyped.length;
  if ((mode === "fail" && changes > 0) || (mode === "ignore" && removed.length > 0))
    throw refusal(job, difference, mode);

  const syncs = mode === "sync_all_columns";
  const recast = [
    ...(isDeclared ? [] : widened),
    ...retyped.filter(({ from }) => syncs || recasts.includes(from.name)),
  ];
  const after = [
    ...before
      .filter((column) => !syncs || !removed.includes(column))
      .map((column) => recast.find(({ from }) => from === column)?.to ?? column),
    ...(mode === "ignore" ? [] : added),
  ];
  const given = new Map(query.map((column) => [dialect.columnKey(column.name), column]));
  const written = after.flatMap(({ name }) => {
    const column = given.get(dialect.columnKey(name));
    return column ? [{ ...column, name }] : [];
  });
  const alters = after.length !== before.length || after.some((column, at) => column !== before[at]);
  return { before, after, written, difference, alters };
}

/** The columns that keep their type in the table, and would round or cut a value of `rows`. */
export async function tooNarrowFor(
  { worker }: Job,
  rows: Relation,
  { difference, after }: Reshaping,
): Promise<Retyping[]> {
  const { dialect } = worker.request.engine;
  const narrow: Retyping[] = [];
  for (const retyping of difference.retyped) {
    if (!after.includes(retyping.from) || !convertsSilently(dialect, retyping)) continue;
    const lost = await worker.session.query(uncastableQuery(dialect, rows, { from: retyping.to, to: retyping.from }));
    if (lost.rows.length > 0) narrow.push(retyping);
  }
  return narrow;
}

/** Why a column cannot take its new type, if it cannot: the engine's refusal, or what `tell` says of a value that would change. */
export async function castFault(
  { worker }: Job,
  table: Relation,
  retyping: Retyping,
  tell: (value: string) => string,
): Promise<string | undefined> {
  try {
    const [row] = (await worker.session.query(uncastableQuery(worker.request.engine.dialect, table, retyping))).rows;
    return row && tell(String(row[0]));
  } catch (error) {
    if (error instanceof StatementError) return error.message;
    throw error;
  }
}

/** Throws unless every value of the column is the same under its new type. */
export async function checkCast(job: Job, table: Relation, retyping: Retyping): Promise<void> {
  const { node } = job;
  const { from, to } = retyping;
  const fault = await castFault(job, table, retyping, (value) => `it holds '${value}', which would change`);
  if (!fault) return;
  throw new WhorlError(
    "SCHEMA_CHANGED",
    `The column ${from.name} of ${labelOf(node)} cannot go from ${from.type} to ${to.type}: ${fault}`,
    {
      place: node.whorl,
      hint: `The table is unchanged. Mend those values, or cast the column to a type that holds them${node.resource_type === "snapshot" ? "" : ", or use --full-refresh"}.`,
    },
  );
}

/** New columns are added in place. For any other change the rows are copied, since no engine's `alter` can always make it. */
export async function reshape(job: Job, table: Relation, { before, after, difference }: Reshaping): Promise<void> {
  const { session, request } = job.worker;
  const { dialect } = request.engine;
  if (before.every((column) => after.includes(column))) {
    for (const column of after.slice(before.length)) await session.run(addColumnStatement(dialect, table, column));
    return;
  }
  for (const retyping of difference.retyped) if (after.includes(retyping.to)) await checkCast(job, table, retyping);
  const copy = await job.scratch("shape");
  await session.createEmpty(copy, after, undefined);
  await session.run(copyStatement(dialect, { table, columns: before }, { table: copy, columns: after }));
  const content = { kind: "table", sql: `select * from ${dialect.name(copy)}`, config: job.node.config } as const;
  await session.promote(copy, table, "table", content);
  job.consumed(copy);
}
