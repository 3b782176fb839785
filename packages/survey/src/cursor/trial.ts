// Tries the query on finished windows before they run again. Tallies show what the filtered inputs have lost, but not
// what an edit, a var, the date or another input has since taken from the query's result.
import { stringList } from "@whorl/core";
import { findColumn, unless } from "@whorl/dialects";
import { ALL_VALUES, ceilTo, floorTo, rangesIn, readWindow, type Tallies, totalOf, type Window } from "@whorl/planner";
import { queryOf } from "../reading.ts";
import { batchOptions, type CursorPlan } from "./batch.ts";
import { type CursorRelation, cursorRelationOf, extentOf, valueIn, within } from "./columns.ts";
import type { CursorScope } from "./scope.ts";

/** What follows `from` to give the query's rows for the window. It sees its own table as a batch would. */
async function batchRows(
  scope: CursorScope,
  plan: CursorPlan,
  table: CursorRelation,
  window: Window,
): Promise<CursorRelation> {
  const { context, node, defined, settings } = scope;
  if (node.resource_type !== "model") throw new TypeError("only a model has a cursor");
  const overrides = new Map(defined.options.overrides);
  const merges = node.config.incremental_strategy === "merge";
  const onwards = within(scope, table.column, { start: window.start, end: ALL_VALUES.end });
  if (!merges) overrides.set(node.unique_id, { kind: "filter", where: unless(`(${onwards})`) });
  const seesNoRow =
    !merges &&
    defined.rendered?.sql.includes(table.from) &&
    (await valueIn(scope, table, "min", { start: ALL_VALUES.start, end: window.start })) === undefined;
  const options = { ...defined.options, overrides, incremental: !seesNoRow, silent: true };
  const { sql } = await context.renderer.render(node, batchOptions(scope, plan, readWindow(plan, window), options));
  return cursorRelationOf(scope, node.name, `(\n${queryOf(context, sql)}\n) as _whorl_batch`, settings.column);
}

/** The grains in which the table has a row that the batch lacks. Rows are told by their key, or else by their cursor value. */
async function lackedBy(
  scope: CursorScope,
  batch: CursorRelation,
  table: CursorRelation,
  window: Window,
): Promise<Window[]> {
  const { session, dialect, node, settings } = scope;
  const columns = [
    await session.describe(`select * from ${table.from}`),
    await session.describe(`select * from ${batch.from}`),
  ];
  const key = stringList(node.config.unique_key).map((name) => columns.map((each) => findColumn(each, name)?.name));
  const hasKey = key.length > 0 && key.flat().every(Boolean);
  const side = ({ from, column }: CursorRelation, at: number): string => {
    const identity = hasKey ? key.map((names) => dialect.quote(names[at] ?? "")) : [column.sql];
    const cells = identity.map((sql, part) => `${sql} as k${part}`);
    return `select ${cells}, ${at === 0 ? `${column.sql} as held, 1` : "null, -1"} as side from ${from} where ${within(scope, column, window)}`;
  };
  const groups = (hasKey ? key : [undefined]).map((_, part) => `k${part}`);
  const from = `(select min(held) as held from (${side(table, 0)} union all ${side(batch, 1)}) as sides
    group by ${groups} having sum(side) > 0) as _whorl_lacking`;
  const lacking = await extentOf(scope, { ...table, from, column: { ...table.column, sql: "held" } }, ALL_VALUES.end);
  return lacking
    ? [{ start: floorTo(settings.grain, lacking.least), end: ceilTo(settings.grain, lacking.greatest + 1n) }]
    : [];
}

/** Where running the plan's repairs would take rows from the table. `left` are its tallies as whorl left it. */
export async function lossesOfRepairs(
  scope: CursorScope,
  plan: CursorPlan,
  table: CursorRelation,
  left: Tallies | undefined,
): Promise<Window[]> {
  const { late, damaged } = plan.unproven;
  const { hooks } = scope.defined;
  // The query may need what those make first.
  if (hooks.parts.header || hooks.writes.some(({ when, target }) => when === "pre-hook" && target !== "own"))
    return [...late, ...damaged];
  const losses: Window[] = [];
  for (const window of [...late, ...damaged]) {
    const batch = await batchRows(scope, plan, table, window);
    const lacked = await lackedBy(scope, batch, table, window);
    if (lacked.length > 0 && damaged.includes(window) && left) {
      // What is lacking may be the damage itself.
      const where = within(scope, batch.column, window);
      const { rows } = await scope.session.query(`select count(*) from ${batch.from} where ${where}`);
      if (Number(rows[0]?.[0]) >= totalOf(rangesIn(left.ranges, [window])).rows) continue;
    }
    losses.push(...lacked);
  }
  return losses;
}
