// How far each input of a cursor model reaches.
import { type CursorSettings, type InputRows, type Position, watchedGrains } from "@whorl/planner";
import type { SurveyContext } from "../context.ts";
import type { DefinedNode } from "../define.ts";
import { type CursorModel, countNullCursors, extentOf, leastInEach } from "./columns.ts";
import { type CursorInput, inputsOf, unfilteredInputsOf } from "./inputs.ts";

export type MeasuredInput = CursorInput & InputRows;

interface MeasuredInputs {
  /** Those that are filtered by the window. */
  readonly listed: readonly MeasuredInput[];
  /** Those that show how far back rows can be made: the listed ones, or without any, the parents that have times. */
  readonly dated: readonly MeasuredInput[];
}

/** Under `--empty` every input counts as empty. */
export async function measureInputs(
  context: SurveyContext,
  model: CursorModel,
  settings: CursorSettings,
  defined: DefinedNode,
  clock: Position,
): Promise<MeasuredInputs> {
  const { empty } = context.invocation;
  const filtered = await inputsOf(context, model, settings, defined);
  const dated: MeasuredInput[] = [];
  for (const input of filtered.length > 0 ? filtered : await unfilteredInputsOf(context, model, settings, defined)) {
    const extent = empty ? undefined : await extentOf(model, input, clock);
    const grains = extent ? watchedGrains(settings, extent) : [];
    const firsts = await leastInEach(model, input, grains);
    dated.push({ ...input, extent, gaps: grains.map(({ start, end }, at) => ({ start, end: firsts[at] ?? end })) });
  }
  for (const input of empty ? [] : filtered) {
    const nulls = await countNullCursors(model, input);
    if (nulls === 0) continue;
    const text = `${model.node.name} never reads the ${nulls} row(s) of ${input.label} whose ${input.column.sql} is null: they are in no window.`;
    context.emit({ kind: "warning", name: "NullCursor", text, place: model.node.whorl });
  }
  return { listed: filtered.length > 0 ? dated : [], dated };
}
