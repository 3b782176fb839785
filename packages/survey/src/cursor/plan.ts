// Gathers a cursor model's facts, and asks the planner for the windows that its next build runs.
import { type Reason, type RenderOptions, WhorlError } from "@whorl/core";
import {
  type CursorSettings,
  cursorSettings,
  draftWindows,
  isReplayedInFull,
  NO_PROGRESS,
  overrideFor,
  planWindows,
  rowHistoryOf,
  type WindowDraft,
  type WindowFacts,
  windowsReason,
} from "@whorl/planner";
import type { DefinedNode } from "../define.ts";
import type { SurveyOptions, SurveyScope } from "../scope.ts";
import { type CursorPlan, wholeWindow } from "./batch.ts";
import { greatestIn } from "./columns.ts";
import { measureInputs } from "./measure.ts";
import { inlinedHash, surveyUpstream } from "./parents.ts";
import { measureTable, progressOf } from "./table.ts";

/** Under `replay_on_change: full`, an edit changes `incremental` and so the options too. */
type Planned = Pick<DefinedNode, "incremental" | "options"> & { readonly cursor: CursorPlan };

/** Stands for the batch while a definition is hashed. */
export const ANY_BATCH: RenderOptions["window"] = {
  batch: { id: "19700101", start: "1970-01-01T00:00:00+00:00", end: "1970-01-02T00:00:00+00:00" },
};

async function plan(
  survey: SurveyScope,
  defined: DefinedNode,
  options: SurveyOptions,
  settings: CursorSettings,
): Promise<Planned> {
  const { context } = survey;
  const { invocation } = context;
  const { node, record, definition } = defined;
  const model = { node, type: settings.type, session: options.session, dialect: context.engine.dialect };
  const clock = BigInt(Date.now()) * 1000n;
  const { listed, dated } = await measureInputs(context, model, settings, defined, clock);
  const inputs = listed.map(({ extent }) => extent);
  const edits = { node, invocation, record, definition, inlined: inlinedHash(survey, node) };
  const table = defined.incremental ? await measureTable(model, settings, defined) : undefined;
  const incremental = table !== undefined && !isReplayedInFull(edits);
  const progress = incremental ? await progressOf(survey, model, table, { clock, inputs }) : NO_PROGRESS;
  const facts: WindowFacts = {
    ...{ ...edits, settings, clock, inputs, progress },
    upstream: await surveyUpstream(survey, options, { ...model, listed }, progress.memory?.parents ?? {}),
    history: rowHistoryOf(table, dated),
    isZoned: table?.cursorRelation.column.kind === "timestamptz",
  };
  const complete = async (draft: WindowDraft): Promise<CursorPlan> => {
    const lastKept = table && draft.keptRange && (await greatestIn(model, table.cursorRelation, draft.keptRange));
    return { ...planWindows(facts, draft, lastKept), inputs: listed };
  };
  const [usual, local] = draftWindows(facts);
  const cursor = { ...(await complete(usual)), withLocalDays: local && (await complete(local)) };
  if (overrideFor(settings, invocation) && !incremental && defined.existing?.kind === "table") {
    const text = `${node.name} is replaced by the backfill's window, as this is a full refresh. The next build fills in the rest.`;
    context.emit({ kind: "warning", name: "BackfillRemovesRows", text, place: node.whorl });
  }
  return { incremental, cursor, options: { ...defined.options, incremental, window: wholeWindow(model, cursor) } };
}

/** `isAhead` says that an input is still to be built, and so may not be there to ask. */
export async function surveyWindows(
  survey: SurveyScope,
  defined: DefinedNode,
  options: SurveyOptions,
  isAhead: boolean,
): Promise<Partial<Planned> & { readonly windows: Reason }> {
  const settings = cursorSettings(defined.node);
  const override = overrideFor(settings, survey.context.invocation);
  const planned = await plan(survey, defined, options, settings).catch((error: unknown) => {
    if (isAhead && error instanceof WhorlError) return undefined;
    throw error;
  });
  return { ...planned, windows: windowsReason(settings, planned?.cursor, override, isAhead) };
}
