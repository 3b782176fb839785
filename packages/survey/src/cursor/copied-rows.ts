// Where a model copies its input's values, its table remembers what the input held better than a tally does.
import type { Column } from "@whorl/core";
import { findColumn } from "@whorl/dialects";
import {
  atMost,
  controlWindow,
  copiesValues,
  type Examined,
  isGainUnproven,
  overlaps,
  rangesIn,
  type TableChanges,
  type Tally,
  unite,
  type Window,
} from "@whorl/planner";
import { type CursorRelation, withinAny } from "./columns.ts";
import type { CursorScope } from "./scope.ts";
import { type TalliedRelation, tally } from "./tally.ts";

export type OwnTable = TableChanges & { readonly relation: CursorRelation };

const COMPARED_WINDOWS = 50;

/** The ranges in which `first` has a row that `second` lacks, going by their cursors and by these columns. */
async function rowsBeyond(
  scope: CursorScope,
  [first, second]: readonly [CursorRelation, CursorRelation],
  columns: readonly Column[],
  where: readonly { readonly window: Window; readonly before?: Tally }[],
): Promise<readonly Tally[]> {
  if (where.length === 0) return [];
  const windows = atMost(COMPARED_WINDOWS, unite(where.map(({ window }) => window)));
  const hash = columns.length > 0 ? `, ${scope.dialect.hashing.row(columns)} as _whorl_hash` : "";
  const values = ({ from, column }: CursorRelation): string =>
    `select ${column.sql} as _whorl_value${hash} from ${from} where ${withinAny(scope, column, windows)}`;
  const from = `(${values(first)} except ${values(second)}) as _whorl_values`;
  const beyond = { ...first, from, column: { ...first.column, sql: "_whorl_value" }, hashed: [], shape: "" };
  return (
    await tally(
      scope,
      beyond,
      where.flatMap(({ before }) => before ?? []),
    )
  ).ranges;
}

/** Tells apart rows that share a cursor value, by the columns of one name, if an unchanged window shows that they are copied. */
async function lostRows(
  scope: CursorScope,
  input: TalliedRelation,
  own: OwnTable,
  all: readonly Examined[],
  finished: readonly Window[],
): Promise<readonly Tally[]> {
  const unproven = all.filter((each) => isGainUnproven(each) && overlaps(finished, each.window));
  const control = controlWindow(scope.settings.grain, own.now, unproven, all, finished);
  if (!control) return [];
  const held = await scope.session.columns(scope.defined.relation);
  const isHashed = unproven.every(({ now }) => now?.sum !== undefined);
  const shared = (isHashed ? input.hashed : []).filter(({ name, kind }) => {
    const column = findColumn(held, name);
    return column?.name === name && (column.kind === kind || !scope.dialect.traits.typed);
  });
  const lacking = await rowsBeyond(scope, [own.relation, input], shared, [{ window: control }, ...unproven]);
  return rangesIn(lacking, [control]).length > 0 ? [] : rangesIn(lacking, unite(unproven.map(({ window }) => window)));
}

export async function withValuesCompared(
  scope: CursorScope,
  input: TalliedRelation,
  own: OwnTable,
  differences: readonly Examined[],
  finished: readonly Window[],
): Promise<readonly Examined[]> {
  if (scope.dialect.traits.typed && input.column.kind !== own.relation.column.kind) return differences;
  const compared = differences.filter(
    (each) => each.now && overlaps(finished, each.window) && copiesValues(own.before ?? own.now, each),
  );
  const onlyInTable = await rowsBeyond(scope, [own.relation, input], [], compared);
  const onlyInInput = await rowsBeyond(scope, [input, own.relation], [], compared);
  const lost = await lostRows(scope, input, own, differences, finished);
  return differences.map((each) => {
    const isIn = (ranges: readonly Tally[]): boolean => rangesIn(ranges, [each.window]).length > 0;
    if (!compared.includes(each)) return { ...each, inputLacksValue: isIn(lost) };
    return { ...each, inputLacksValue: isIn(lost) || isIn(onlyInTable), tableLacksValue: isIn(onlyInInput) };
  });
}
