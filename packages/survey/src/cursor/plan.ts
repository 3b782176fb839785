// Gathers a cursor model's facts, and asks the planner for the windows that its next build runs.
import {
  coarsened,
  cursorSettings,
  draftWindows,
  isBackfill,
  isReplayedInFull,
  mayHaveGrown,
  memoryOfSameCursor,
  NO_PROGRESS,
  type NodeFacts,
  rowHistoryOf,
  type Window,
  type WindowDraft,
  windowsIn,
} from "@whorl/planner";
import type { DefinedNode } from "../define.ts";
import { rewritesOwnRows } from "../hooks.ts";
import { RenamedTable } from "../renamed-columns.ts";
import type { SurveyScope } from "../scope.ts";
import type { Reader } from "../versions.ts";
import { type CursorPlan, wholeWindow } from "./batch.ts";
import { valueIn } from "./columns.ts";
import { inputChanges, type TalliedInput } from "./input-changes.ts";
import { measureInputs } from "./inputs.ts";
import { warnOfWindows } from "./notices.ts";
import { inlinedHash, surveyUpstream } from "./parents.ts";
import { measureTable, progressOf } from "./table.ts";
import { tableChanges } from "./table-changes.ts";
import { lossesOfRepairs } from "./trial.ts";

/** Under `replay_on_change: full`, an edit changes `incremental` and so the options too. */
type PlannedWindows = Pick<DefinedNode, "incremental" | "options"> & { readonly cursor: CursorPlan };

export async function surveyWindows(
  survey: SurveyScope,
  defined: DefinedNode & Pick<NodeFacts, "readsItself">,
  reader: Reader,
): Promise<PlannedWindows> {
  const { node, invocation } = defined;
  const { engine, emit } = survey.context;
  const settings = cursorSettings(node);
  const clock = BigInt(Date.now()) * 1000n;
  const model = { node, type: settings.type, dialect: engine.dialect };
  const session = new RenamedTable(survey, reader.session, defined.renames).through(reader.session);
  const scope = { ...survey, ...reader, ...model, session, defined, settings, clock };
  const { listed, dated } = await measureInputs(scope);
  const inputs = listed.map(({ extent }) => extent);
  const edits = { ...defined, inlined: inlinedHash(scope) };
  const table = defined.incremental ? await measureTable(scope) : undefined;
  const incremental = table !== undefined && !isReplayedInFull(edits);
  const progress = incremental ? await progressOf(scope, table, inputs) : NO_PROGRESS;
  // A project's own materialization keeps no log of windows, and `--empty` and `--sample` do not read every row.
  const isTallied = !invocation.empty && !defined.sample && !defined.isCustom;
  const own = isTallied && incremental ? await tableChanges(scope, table, progress) : undefined;
  const tallied: TalliedInput[] = [];
  for (const input of isTallied ? listed : []) {
    const changes = await inputChanges(scope, input, progress, listed.length === 1 ? own : undefined);
    if (changes) tallied.push(changes);
  }
  const memory = table && memoryOfSameCursor(table);
  const listedIds = listed.map(({ id }) => id);
  const upstream = await surveyUpstream(scope, listedIds, progress.memory?.parents);
  const planOf = async ({ keptRange, complete }: WindowDraft): Promise<CursorPlan> => ({
    ...complete(table && keptRange && (await valueIn(scope, table, "max", keptRange))),
    inputs: listed,
    tallied: { table: own?.now, inputs: tallied.map((input) => ({ ...input, now: coarsened(input.now) })) },
  });
  /** No window that is `irreplaceable` is repaired. */
  const planAround = async (irreplaceable: readonly Window[]): Promise<CursorPlan> => {
    const [usual, local] = draftWindows({
      ...{ ...edits, settings, clock, inputs, progress, upstream },
      history: rowHistoryOf(table, dated, !own || mayHaveGrown(own)),
      changes: {
        ...{ table: own, inputs: tallied, irreplaceable, revised: windowsIn(memory?.revised) },
        hasKey: Boolean(node.config.unique_key),
        hasLateHook: defined.hooks.writes.some((write) => !write.inTransaction && rewritesOwnRows(write)),
        readsEarlierRows: defined.readsItself && !settings.microbatch && node.config.incremental_strategy !== "merge",
      },
      isZoned: table?.column.kind === "timestamptz",
    });
    return { ...(await planOf(usual)), withLocalDays: local && (await planOf(local)) };
  };
  const first = await planAround(windowsIn(memory?.irreplaceable));
  const losses = own ? await lossesOfRepairs(scope, first, own.relation, own.before) : [];
  const cursor = losses.length > 0 ? await planAround([...first.irreplaceable, ...losses]) : first;
  warnOfWindows(scope, cursor);
  if (isBackfill(node, invocation) && !incremental && defined.existing?.kind === "table") {
    const text = `${node.name} is replaced by the backfill's window, as this is a full refresh. The next build fills in the rest.`;
    emit({ kind: "warning", name: "BackfillRemovesRows", text, place: node.whorl });
  }
  return { incremental, cursor, options: { ...defined.options, incremental, window: wholeWindow(scope, cursor) } };
}
