// How one relation differs from another: columns, row counts and rows. The engine does the comparing.
import type { Cell, Column, QueryPort, Relation } from "@whorl/core";
import { type Dialect, findColumn } from "@whorl/dialects";
import { areFractions, Comparison, type Pair, type Side } from "./statements.ts";
import type { Tolerance } from "./tolerance.ts";

export interface DiffRequest {
  readonly before: Relation | undefined;
  readonly after: Relation;
  /** The first of these that is unique and never null on both sides is used. */
  readonly keys: readonly (readonly string[])[];
  /** A column that `before` lacks is compared with the one of its former name, unless `after` has that too. */
  readonly renames?: readonly { readonly from: string; readonly to: string }[];
  /** Columns whose values are not compared. */
  readonly ignored: readonly string[];
  /** How far apart two fractions may be. Keys and whole numbers are always compared exactly. */
  readonly tolerance?: Tolerance;
  /** The most sample rows of each kind. */
  readonly limit: number;
}

type Row = readonly Cell[];

export interface RowDiff {
  /** The columns that both sides have, less the ignored ones: those of each sample row. */
  readonly columns: readonly string[];
  /** Without one, a changed row counts as one removed and one added. */
  readonly key: readonly string[] | undefined;
  readonly added: number;
  readonly removed: number;
  readonly changed: number;
  /** How many rows differ in each column that differs at all. */
  readonly changedColumns: readonly { readonly name: string; readonly rows: number }[];
  readonly samples: {
    readonly added: readonly Row[];
    readonly removed: readonly Row[];
    /** `differing` holds positions among `columns`. */
    readonly changed: readonly (Readonly<Record<Side, Row>> & { readonly differing: readonly number[] })[];
  };
}

export interface Diff {
  /** `before` is undefined where that relation is not in the warehouse. */
  readonly counts: { readonly before: number | undefined; readonly after: number };
  /** The request's keys and ignored names that either side has a column for. */
  readonly named: readonly string[];
  readonly columns: {
    readonly added: readonly Column[];
    readonly removed: readonly Column[];
    readonly renamed: readonly Pair[];
    readonly retyped: readonly Pair[];
  };
  /** Undefined unless both sides are there, and have a column to compare. */
  readonly rows: RowDiff | undefined;
  /** Why each key that was passed over would not do. */
  readonly notes: readonly string[];
}

export function isSame({ counts, columns, rows }: Diff): boolean {
  const changes = columns.added.length + columns.removed.length + columns.renamed.length + columns.retyped.length;
  return counts.before === counts.after && changes === 0 && (!rows || rows.added + rows.removed + rows.changed === 0);
}

/** Undefined when `after` is not in the warehouse. */
export async function diffRelations(
  session: QueryPort,
  dialect: Dialect,
  request: DiffRequest,
): Promise<Diff | undefined> {
  const before = request.before ? await session.columns(request.before) : [];
  const after = await session.columns(request.after);
  if (after.length === 0) return undefined;
  const count = async (relation: Relation): Promise<number> =>
    (await numbers(session, `select count(*) from ${dialect.name(relation)}`))[0] ?? 0;
  const named = [...request.keys.flat(), ...request.ignored].filter((name) => findColumn([...before, ...after], name));
  if (!request.before || before.length === 0) {
    const counts = { before: undefined, after: await count(request.after) };
    return { counts, named, columns: { added: [], removed: [], renamed: [], retyped: [] }, rows: undefined, notes: [] };
  }
  const counts = { before: await count(request.before), after: await count(request.after) };
  const old = new Map(before.map((column) => [dialect.columnKey(column.name), column]));
  const formerOf = (column: Column): Column | undefined =>
    request.renames
      ?.filter(({ from, to }) => findColumn([column], to) && !findColumn(after, from))
      .flatMap(({ from }) => findColumn(before, from) ?? [])[0];
  const shared = after.flatMap((column) => {
    const counterpart = old.get(dialect.columnKey(column.name)) ?? formerOf(column);
    return counterpart ? [{ before: counterpart, after: column }] : [];
  });
  const columns = {
    added: after.filter((column) => !shared.some((pair) => pair.after === column)),
    removed: before.filter((column) => !shared.some((pair) => pair.before === column)),
    renamed: shared.filter((pair) => !old.has(dialect.columnKey(pair.after.name))),
    retyped: shared.filter((pair) => pair.before.type !== pair.after.type),
  };
  const pairs = shared.filter((pair) => !request.ignored.some((name) => findColumn([pair.after], name)));
  if (pairs.length === 0) return { counts, named, columns, rows: undefined, notes: [] };

  const sql = await comparisonOf(session, dialect, { ...request, before: request.before }, pairs);
  const names = pairs.map((pair) => pair.after.name);
  const job = { session, sql, names, ...counts, limit: request.limit };
  const notes = new Set<string>();
  for (const typed of request.keys) {
    const key = typed.map((name) => pairs.findIndex((pair) => findColumn([pair.after], name)));
    const fault = await faultOf(job, key);
    if (!fault) return { counts, named, columns, rows: await byKey(job, key), notes: [...notes] };
    notes.add(`(${typed.join(", ")}) is no key: ${fault}.`);
  }
  return { counts, named, columns, rows: await byWholeRows(job), notes: [...notes] };
}

async function comparisonOf(
  session: QueryPort,
  dialect: Dialect,
  request: DiffRequest & Readonly<Record<Side, Relation>>,
  pairs: readonly Pair[],
): Promise<Comparison> {
  const { tolerance } = request;
  const exact = new Comparison(dialect, request, pairs);
  if (!tolerance) return exact;
  const areLoose = dialect.traits.typed ? pairs.map(areFractions) : await numbers(session, exact.floatFlags());
  const columns = pairs.flatMap((_, at) => (areLoose[at] ? at : []));
  return new Comparison(dialect, request, pairs, { tolerance, columns });
}

interface Job extends Readonly<Record<Side, number>> {
  readonly session: QueryPort;
  readonly sql: Comparison;
  readonly names: readonly string[];
  readonly limit: number;
}

async function numbers(session: QueryPort, sql: string): Promise<number[]> {
  return ((await session.query(sql)).rows[0] ?? []).map(Number);
}

async function sample({ session, limit }: Job, count: number, sql: string): Promise<readonly Row[]> {
  return count > 0 && limit > 0 ? (await session.query(sql)).rows : [];
}

async function faultOf({ session, sql }: Job, key: readonly number[]): Promise<string | undefined> {
  if (key.includes(-1)) return "it is not among the compared columns";
  for (const side of ["after", "before"] as const) {
    const { rows } = await session.query(sql.keyFault(side, key));
    if (rows.length > 0) return `it repeats or is null in the ${side === "after" ? "new" : "old"} rows`;
  }
  return undefined;
}

async function byKey(job: Job, key: readonly number[]): Promise<RowDiff> {
  const { session, sql, names, limit } = job;
  const [matched = 0, changed = 0, ...perColumn] = await numbers(session, sql.matchCounts(key));
  const [added, removed] = [job.after - matched, job.before - matched];
  const pairs = await sample(job, changed, sql.changedRows(key, limit));
  return {
    columns: names,
    key: key.flatMap((at) => names[at] ?? []),
    added,
    removed,
    changed,
    changedColumns: names.map((name, at) => ({ name, rows: perColumn[at] ?? 0 })).filter(({ rows }) => rows > 0),
    samples: {
      added: await sample(job, added, sql.unmatchedRows("after", key, limit)),
      removed: await sample(job, removed, sql.unmatchedRows("before", key, limit)),
      changed: pairs.map((row) => ({
        before: row.slice(0, names.length),
        after: row.slice(names.length, 2 * names.length),
        differing: names.flatMap((_, at) => (row[2 * names.length + at] ? [at] : [])),
      })),
    },
  };
}

async function byWholeRows(job: Job): Promise<RowDiff> {
  const { session, sql, names, limit } = job;
  const [added = 0] = await numbers(session, sql.surplusCount());
  const removed = job.before + added - job.after;
  const samples = {
    added: await sample(job, added, sql.surplusRows("after", limit)),
    removed: await sample(job, removed, sql.surplusRows("before", limit)),
    changed: [],
  };
  return { columns: names, key: undefined, added, removed, changed: 0, changedColumns: [], samples };
}
