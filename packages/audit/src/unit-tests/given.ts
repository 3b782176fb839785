// Turns a unit test's `given` into the queries that stand in for the model's inputs.
import {
  type Column,
  type DataNode,
  hasRows,
  isEphemeral,
  labelOf,
  type ModelNode,
  type RefOverride,
  type UnitTestNode,
  WhorlError,
} from "@whorl/core";
import { trimStatement } from "@whorl/sql";
import type { RowsOf } from "@whorl/warehouse";
import type { CheckContext, UnitTestContext } from "../check.ts";
import { fixtureSql, noRowsSql } from "./fixture-sql.ts";

type Overrides = Map<string, RefOverride>;

async function liveColumns(node: DataNode, { session, renderer }: CheckContext): Promise<readonly Column[]> {
  if (isEphemeral(node)) return [];
  const location = node.resource_type === "source" ? node.whorl.location : undefined;
  return location ? session.describe(`select * from ${location}`) : session.columns(renderer.resolve(node));
}

/**
 * The columns that an unbuilt or ephemeral model would have, from an empty run of its query.
 * `standIns` gains an empty query for each ancestor that is not built either.
 */
async function plannedColumns(
  node: DataNode,
  context: UnitTestContext,
  standIns: Overrides,
): Promise<readonly Column[]> {
  if (node.resource_type !== "model" || node.language === "python") {
    throw new WhorlError("UNBUILT_INPUT", `${labelOf(node)} is not in the warehouse, so its columns are unknown`, {
      hint: "Build it first, or write the fixture with `format: sql`.",
    });
  }
  for (const id of node.depends_on.nodes) {
    const parent = context.nodes.get(id);
    if (!parent || !hasRows(parent) || standIns.has(id)) continue;
    if ((await liveColumns(parent, context)).length > 0) continue;
    const columns = await plannedColumns(parent, context, standIns);
    standIns.set(id, { kind: "query", sql: noRowsSql(columns, context.dialect) });
  }
  const { session, warehouse, renderer, dialect } = context;
  const { sql } = await renderer.render(node, { warehouse, overrides: standIns, silent: true });
  return session.describe(trimStatement(sql, dialect.syntax));
}

/** What a Python model's session reads in a unit test. */
export function fixturesOnly(overrides: Overrides, { nodes, dialect, renderer }: UnitTestContext): RowsOf {
  const byKey = new Map(
    [...overrides].map(([id, rows]) => [dialect.key(renderer.resolve(nodes.get(id) as DataNode)), rows]),
  );
  return (relation) => {
    const fixture = relation && byKey.get(dialect.key(relation));
    if (fixture?.kind === "query") return fixture.sql;
    if (!relation) return undefined;
    const message = `The model's session reads ${relation.identifier}, for which the test has no fixture. List it under \`given\`.`;
    throw new WhorlError("MISSING_FIXTURE", message);
  };
}

/** By the unique id of each input; the model's own stands for `this`. */
export async function givenOverrides(
  test: UnitTestNode,
  model: ModelNode,
  context: UnitTestContext,
): Promise<Overrides> {
  const { dialect, nodes } = context;
  const given = test.given.map((fixture, index) => ({ fixture, input: nodes.get(test.whorl.inputs[index] ?? "") }));
  // `this` comes last: where it is not built, its types follow from the other fixtures.
  given.sort((a, b) => Number(a.input === model) - Number(b.input === model));
  const overrides: Overrides = new Map();
  for (const { fixture, input } of given) {
    if (!input || !hasRows(input)) {
      throw new WhorlError("UNKNOWN_REF", `The input ${fixture.input} is not a model, seed, snapshot or source`);
    }
    if (typeof fixture.rows === "string") {
      overrides.set(input.unique_id, { kind: "query", sql: trimStatement(fixture.rows, dialect.syntax) });
      continue;
    }
    const live = await liveColumns(input, context);
    const columns =
      live.length > 0 ? live : await plannedColumns(input, context, new Map(input === model ? overrides : []));
    overrides.set(input.unique_id, { kind: "query", sql: fixtureSql(fixture, columns, labelOf(input), dialect) });
  }
  return overrides;
}
