// Runs a model's SQL on a unit test's fixtures, and compares its rows with the expected ones. Nothing is written.
import { type Cell, type Column, labelOf, type ModelNode, type UnitTestNode, WhorlError } from "@whorl/core";
import { trimStatement } from "@whorl/sql";
import { type CheckContext, type CheckOutcome, enclosed, errored, placeOf, type UnitTestContext } from "../check.ts";
import { castChanged, rowsBeyond } from "./compare-rows.ts";
import { type FixtureRow, rowsOf, selectList, unionAll } from "./fixture-sql.ts";
import { fixturesOnly, givenOverrides } from "./given.ts";

/** The first column of the comparison says where a row is from: the model, or else its index among the expected. */
const FROM_MODEL = -1;

interface Comparison {
  /** Both sides in one query, so that the engine gives them the same types. */
  readonly statement: string;
  readonly columns: readonly Column[];
  /** Empty for an SQL fixture. */
  readonly written: readonly FixtureRow[];
}

async function renderOnFixtures(test: UnitTestNode, model: ModelNode, context: UnitTestContext): Promise<string> {
  const { warehouse, renderer, nodes, dialect } = context;
  const overrides = await givenOverrides(test, model, context);
  const incremental = test.overrides?.macros.is_incremental === true;
  const { sql, reads, python } = await renderer.render(model, { warehouse, overrides, unitTest: test, incremental });
  const unmocked = reads.nodes.flatMap((id) => (overrides.has(id) ? [] : (nodes.get(id) ?? [])));
  if (unmocked.length > 0) {
    const names = unmocked.map(labelOf).join(", ");
    throw new WhorlError("MISSING_FIXTURE", `${labelOf(model)} reads ${names}, for which the test has no fixture`, {
      hint: "List every ref and source under `given`; `rows: []` is enough.",
    });
  }
  return python
    ? context.runPython(model, python, fixturesOnly(overrides, context))
    : trimStatement(sql, dialect.syntax);
}

async function comparisonOf(test: UnitTestNode, sql: string, { session, dialect }: CheckContext): Promise<Comparison> {
  const { expect } = test;
  const all = await session.describe(sql);
  const written = typeof expect.rows === "string" ? [] : rowsOf(expect, all, test.model);
  const columns = written.some((row) => row.size > 0)
    ? all.filter((column) => written.some((row) => row.has(column)))
    : all;
  const names = columns.map((column) => `_whorl_side.${dialect.quote(column.name)}`).join(", ");
  const side = (origin: number, query: string): string =>
    `select ${origin} as _whorl_origin, ${names} from ${enclosed(query, dialect)} _whorl_side`;
  const expected =
    typeof expect.rows === "string"
      ? [side(0, expect.rows)]
      : written.map((row, index) => `select ${index}, ${selectList(row, columns, expect.format, dialect)}`);
  return { statement: unionAll([side(FROM_MODEL, sql), ...expected]), columns, written };
}

function warnOfCasts(
  test: UnitTestNode,
  { columns, written }: Comparison,
  rows: readonly (readonly Cell[])[],
  { emit }: CheckContext,
): void {
  columns.forEach((column, index) => {
    for (const row of rows) {
      const [value, cast = null] = [written[Number(row[0])]?.get(column), row[index + 1]];
      if (value === undefined || !castChanged(value, cast, column)) continue;
      const text = `${test.name} expects ${value} in ${column.name}, which was compared as ${cast}, since the column is ${column.type}`;
      emit({ kind: "warning", name: "UnitTestValueChanged", text, place: placeOf(test) });
      return;
    }
  });
}

function verdictOf(test: UnitTestNode, columns: readonly Column[], rows: readonly (readonly Cell[])[]): CheckOutcome {
  const actual = rows.filter((row) => Number(row[0]) === FROM_MODEL).map((row) => row.slice(1));
  const expected = rows.filter((row) => Number(row[0]) !== FROM_MODEL).map((row) => row.slice(1));
  const missing = rowsBeyond(expected, actual, columns);
  const unexpected = rowsBeyond(actual, expected, columns);
  if (missing.length + unexpected.length === 0) return { status: "pass", failures: 0 };
  const message = `The rows differ from those expected: ${missing.length} missing, ${unexpected.length} unexpected`;
  const difference = { columns: columns.map((column) => column.name), missing, unexpected };
  return {
    status: "fail",
    failures: 1,
    message,
    failure: { phase: "unit test", message, place: placeOf(test), difference },
  };
}

/** An `error` may come from a refused statement, after which a surrounding transaction must be rolled back. */
export async function runUnitTest(test: UnitTestNode, context: UnitTestContext): Promise<CheckOutcome> {
  let compiled: string | undefined;
  try {
    if (test.whorl.fault) throw new WhorlError("BAD_UNIT_TEST", test.whorl.fault);
    const model = context.nodes.get(test.depends_on.nodes[0] ?? "");
    if (model?.resource_type !== "model") throw new WhorlError("UNKNOWN_REF", `There is no model '${test.model}'`);
    compiled = await renderOnFixtures(test, model, context);
    const comparison = await comparisonOf(test, compiled, context);
    const { rows } = await context.session.query(comparison.statement);
    warnOfCasts(test, comparison, rows, context);
    return { ...verdictOf(test, comparison.columns, rows), compiled, executed: [comparison.statement] };
  } catch (error) {
    if (!(error instanceof WhorlError)) throw error;
    return { ...errored(test, "unit test", error), compiled };
  }
}
