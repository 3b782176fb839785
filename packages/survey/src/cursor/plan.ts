// The windows that a cursor model's next build runs.
import { type Reason, type RenderOptions, type Unsettled, WhorlError } from "@whorl/core";
import {
  ALL_VALUES,
  type BuildRecord,
  type CursorFacts,
  type CursorSettings,
  cursorSettings,
  type Definition,
  type Extent,
  editsBetween,
  overrideFor,
  type Position,
  type Schedule,
  scheduleOf,
  UNRENDERED,
  windowsReason,
} from "@whorl/planner";
import type { DefinedNode } from "../define.ts";
import type { Asker, SurveyScope } from "../scope.ts";
import { wholeWindow } from "./batch.ts";
import { countUnplaced, extentOf, type Probe } from "./columns.ts";
import { type Footing, footingOf, NO_TABLE } from "./footing.ts";
import { type CursorInput, inputsOf, unfilteredInputsOf } from "./inputs.ts";
import { cursorHistoryOf, keptOf, type MeasuredInput } from "./kept.ts";
import { type CursorMemory, memoryOf } from "./memory.ts";
import { inlinedHash, upstreamOf } from "./parents.ts";

export interface CursorPlan extends Schedule {
  readonly settings: CursorSettings;
  readonly inputs: readonly MeasuredInput[];
  readonly footing: Footing;
  /** No row of the table before this is deleted. */
  readonly keptBefore: Position | undefined;
  /** The plan to go on with if a batch shows that the model has local days. Absent once that is known, or if it cannot be. */
  readonly withLocalDays?: CursorPlan;
  /** What the record is to carry, but for a new table's lineage. */
  readonly memory: Omit<CursorMemory, "lineage">;
  /** Why the next build must run the model even on the same inputs. */
  readonly unsettled: Unsettled | undefined;
}

/** The config that decides which rows a window holds. */
const ROW_CONFIG = [
  "cursor_inputs",
  "cursor_grain",
  "unique_key",
  "incremental_strategy",
  "incremental_predicates",
  "merge_update_columns",
  "merge_exclude_columns",
];

/** A definition can also change with the clock, a query's result, deferral or a session setting, and none of those is an edit. */
function wasEdited(record: BuildRecord | undefined, now: Definition, inlined: string): boolean {
  const memory = memoryOf(record);
  if (!record || !memory) return false;
  if (memory.edited) return true;
  const differs = (part: string): boolean => {
    const versions = [record.parts[part], now.parts[part]];
    return versions[0] !== versions[1] && !versions.includes(UNRENDERED);
  };
  if (ROW_CONFIG.some((key) => differs(`config ${key}`))) return true;
  const isTraced = editsBetween(record.origins, now.origins).length > 0 || memory.inlined !== inlined;
  return isTraced && (differs("sql") || differs("incremental sql"));
}

async function measure(probe: Probe, inputs: readonly CursorInput[], clock: bigint): Promise<MeasuredInput[]> {
  const measured: MeasuredInput[] = [];
  for (const input of inputs) measured.push({ ...input, extent: await extentOf(probe, input, clock) });
  return measured;
}

async function warnOfUnplaced(survey: SurveyScope, probe: Probe, inputs: readonly CursorInput[]): Promise<void> {
  for (const input of inputs) {
    const unplaced = await countUnplaced(probe, input);
    if (unplaced === 0) continue;
    const text = `${probe.node.name} never reads the ${unplaced} row(s) of ${input.label} whose ${input.column.sql} is null: they are in no window.`;
    survey.context.emit({ kind: "warning", name: "NullCursor", text, place: probe.node.whorl });
  }
}

function unsettledBy(
  settings: CursorSettings,
  extents: readonly (Extent | undefined)[],
  clock: bigint,
): Unsettled | undefined {
  const isAhead = settings.microbatch && extents.some((extent) => extent && extent.greatest > clock);
  return extents.length === 0 || isAhead ? "follows clock" : undefined;
}

/** Also says whether the write still changes the table, as `replay_on_change: full` replaces it instead. */
async function planOf(
  survey: SurveyScope,
  surveyed: DefinedNode,
  asker: Asker,
): Promise<Pick<DefinedNode, "incremental" | "options"> & { cursor: CursorPlan }> {
  const { context } = survey;
  const { empty } = context.invocation;
  const { node, record } = surveyed;
  const settings = cursorSettings(node);
  const { type, column } = settings;
  const probe = { node, type, session: asker.session, dialect: context.engine.dialect };
  const override = overrideFor(settings, context.invocation);
  const clock = BigInt(Date.now()) * 1000n;
  const filtered = await inputsOf(context, probe, settings, surveyed);
  const dated = filtered.length > 0 ? filtered : await unfilteredInputsOf(context, probe, settings, surveyed);
  const measured = empty ? dated.map((input) => ({ ...input, extent: undefined })) : await measure(probe, dated, clock);
  const inputs = filtered.length > 0 ? measured : [];
  if (!empty) await warnOfUnplaced(survey, probe, inputs);
  const extents = empty ? [undefined] : inputs.map(({ extent }) => extent);

  const inlined = inlinedHash(survey, node);
  const edited = wasEdited(record, surveyed.definition, inlined);
  const replaces = edited && settings.replay === "full" && !override && node.config.full_refresh !== false && !empty;
  const incremental = surveyed.incremental && !replaces;
  const footing = incremental
    ? await footingOf(survey, probe, settings, surveyed, { clock, inputs: extents })
    : NO_TABLE;
  const upstream = await upstreamOf(
    survey,
    asker,
    { node, type, listed: inputs.map(({ id }) => id) },
    footing.memory?.parents ?? {},
  );
  const history = await cursorHistoryOf(probe, settings, surveyed, measured);
  const unsettled = override ? "backfill" : unsettledBy(settings, extents, clock);

  const planFor = async (facts: CursorFacts): Promise<CursorPlan> => {
    const { localDays } = facts;
    const schedule = scheduleOf(facts);
    const start = replaces ? ALL_VALUES.start : (schedule.windows[0]?.start ?? ALL_VALUES.end);
    const { keptBefore, memory: past } = await keptOf(probe, settings, history, { start, localDays });
    const unreplayed = edited && schedule.horizon === undefined && { edited };
    const memory = { type, column, parents: upstream.seen, inlined, localDays, ...past, ...unreplayed };
    return { ...schedule, settings, inputs, footing, keptBefore, memory, unsettled };
  };
  const facts: CursorFacts = {
    settings,
    override: empty ? undefined : override,
    clock,
    inputs: extents,
    finished: footing.finished,
    heldFrom: footing.heldFrom,
    rewritten: upstream.rewritten,
    parents: upstream.finished,
    edited,
    // An edited query has to show them again.
    localDays: !edited && surveyed.incremental && memoryOf(record)?.localDays === true,
    isZoned: history.table?.column.kind === "timestamptz",
  };
  let cursor = await planFor(facts);
  if (!facts.localDays && type === "timestamp" && inputs.length > 0) {
    // The input rows that are due may belong to days that passed for finished.
    const rewritten = [...facts.rewritten, ...scheduleOf({ ...facts, override: undefined }).windows];
    cursor = { ...cursor, withLocalDays: await planFor({ ...facts, rewritten, localDays: true }) };
  }
  if (override && !incremental && surveyed.existing?.kind === "table") {
    const text = `${node.name} is replaced by the backfill's window, as this is a full refresh. The next build fills in the rest.`;
    context.emit({ kind: "warning", name: "BackfillRemovesRows", text, place: node.whorl });
  }
  return { incremental, cursor, options: { ...surveyed.options, incremental, window: wholeWindow(probe, cursor) } };
}

/** Stands for the batch while a definition is hashed. */
export const ANY_BATCH: RenderOptions["window"] = {
  batch: { id: "19700101", start: "1970-01-01T00:00:00+00:00", end: "1970-01-02T00:00:00+00:00" },
};

/** `isAhead` says that an input is still to be built, and so may not be there to ask. */
export async function surveyWindows(
  survey: SurveyScope,
  defined: DefinedNode,
  asker: Asker,
  isAhead: boolean,
): Promise<Partial<Awaited<ReturnType<typeof planOf>>> & { windows: Reason }> {
  const settings = cursorSettings(defined.node);
  const override = overrideFor(settings, survey.context.invocation);
  const planned = await planOf(survey, defined, asker).catch((error: unknown) => {
    if (isAhead && error instanceof WhorlError) return undefined;
    throw error;
  });
  return { ...planned, windows: windowsReason(settings, planned?.cursor, override, isAhead) };
}
