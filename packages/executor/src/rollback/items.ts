// What a rollback does with each relation that has been written since its moment.
import { hasRows, type Relation, relationOf } from "@whorl/core";
import {
  canBeUndone,
  decideRollback,
  type HistoryStep,
  type Moment,
  type RollbackAction,
  type RowCounts,
  type StepDetail,
  stepsSince,
  totalRows,
} from "@whorl/planner";
import type { TargetHistory } from "../history/reading.ts";
import { presentState } from "../history/table-state.ts";
import type { Worker } from "../worker.ts";
import { earlierRowsOf, problemWith } from "./earlier-rows.ts";
import type { Past } from "./moment.ts";
import type { Restoration } from "./restore.ts";

export interface RollbackItem {
  /** The unique id of the node that wrote it last. */
  readonly node: string;
  readonly relation: Relation;
  readonly action: RollbackAction;
  /** What the writes since the moment did. */
  readonly rows: RowCounts;
  /** Whether a build gives all its rows back. */
  readonly isRebuildable: boolean;
  readonly restoration?: Restoration;
}

async function restorationOf(
  worker: Worker,
  [first, ...rest]: readonly HistoryStep[],
  details: ReadonlyMap<string, StepDetail>,
): Promise<Restoration | undefined> {
  const start = first && details.get(first.id)?.start;
  if (!first || !start) return undefined;
  const { request, session } = worker;
  const { key } = request.engine.dialect;
  const { relation } = first;
  const steps = [first, ...rest] as const;
  const owner = request.project.nodes.get(steps.at(-1)?.node ?? "");
  const node = owner && hasRows(owner) && key(relationOf(owner)) === key(relation) ? owner : undefined;
  const [present, wasAbsent] = [await session.columns(relation), first.undo?.kept.kind === "absent"];
  const columns = wasAbsent ? present : start.columns;
  const pruned = steps.flatMap(({ id }) => details.get(id)?.pruned ?? []);
  const earlier = earlierRowsOf(worker, relation, steps, columns);
  return { relation, node, steps, start, wasAbsent, pruned, columns, present, earlier };
}

export interface Candidate extends Omit<RollbackItem, "action" | "isRebuildable"> {
  readonly all: readonly HistoryStep[];
  readonly steps: readonly HistoryStep[];
  /** Why it stays, where the history alone tells. */
  readonly stays: "no undo" | "not selected" | undefined;
}

export function candidatesOf({ moment, relations }: Past, isSelected: (step: HistoryStep) => boolean): Candidate[] {
  const candidates = relations.flatMap((all): Candidate[] => {
    const steps = moment ? stepsSince(all, moment) : [];
    const last = steps.at(-1);
    const stays = !canBeUndone(steps) ? "no undo" : steps.some(isSelected) ? undefined : "not selected";
    if (!last || (stays && steps.every(({ isIdle }) => isIdle))) return [];
    const { node, relation } = last;
    return [{ node, relation, all, steps, stays, rows: totalRows(steps) }];
  });
  return candidates.sort((a, b) => Number(a.steps[0]?.at) - Number(b.steps[0]?.at));
}

export async function itemsOf(
  worker: Worker,
  history: TargetHistory,
  moment: Moment,
  candidates: readonly Candidate[],
): Promise<RollbackItem[]> {
  const details = await history.details(candidates.flatMap(({ steps, stays }) => (stays ? [] : steps)));
  const decide = async ({
    all,
    steps,
    stays,
    relation,
  }: Candidate): Promise<Pick<RollbackItem, "action" | "restoration">> => {
    if (stays || !steps[0]) return { action: { kind: "leave", why: stays ?? "no undo" } };
    const action = decideRollback(all, steps[0], moment, await presentState(worker, relation), Date.now());
    if (action.kind !== "restore") return { action };
    const restoration = await restorationOf(worker, steps, details);
    const problem = restoration ? await problemWith(worker, restoration.earlier) : "its history is incomplete";
    return problem ? { action: { kind: "refuse", refusal: { kind: "unreadable", problem } } } : { action, restoration };
  };
  const items: RollbackItem[] = [];
  const { state } = worker.survey;
  await state.load(
    worker.session,
    candidates.map(({ relation }) => relation),
  );
  for (const candidate of candidates) {
    const isRebuildable = state.record(candidate.relation)?.rebuildable !== false;
    items.push({ ...candidate, isRebuildable, ...(await decide(candidate)) });
  }
  return items;
}
