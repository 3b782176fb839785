// `whorl rollback`: decides what happens to each relation that has been written since a moment, and publishes the restored ones together.
import { hasRows, type Relation, relationOf, WhorlError } from "@whorl/core";
import {
  canBeUndone,
  decideRollback,
  type HistoryStep,
  type Moment,
  memoryOf,
  type RollbackAction,
  type RowCounts,
  type StepDetail,
  stepsSince,
  totalRows,
} from "@whorl/planner";
import { StatementError } from "@whorl/warehouse";
import { ifPossible } from "../failure.ts";
import { TargetHistory } from "../history/reading.ts";
import { presentState } from "../history/table-state.ts";
import { memberFor } from "../publish/group.ts";
import { Publisher } from "../publish/publisher.ts";
import type { Request } from "../request.ts";
import { type Worker, withWorker } from "../worker.ts";
import { earlierRowsOf, problemWith } from "./earlier-rows.ts";
import { type Past, pastOf } from "./moment.ts";
import { type Restoration, type RestoreOptions, restoreWrite } from "./restore.ts";

export interface RollbackOptions {
  /** The start of a run's id. */
  readonly to: string | undefined;
  /** Given the unique ids in the history, tells which nodes are selected. */
  readonly selection: (ids: readonly string[]) => Promise<(id: string) => boolean>;
  readonly writes: boolean;
}

export interface RollbackItem {
  /** The unique id of the node that wrote it last. */
  readonly node: string;
  readonly relation: Relation;
  readonly action: RollbackAction;
  /** What the writes since the moment did. */
  readonly rows: RowCounts;
  /** Whether each of them made the relation anew, so that a build can make it right. */
  readonly isReplaced: boolean;
  readonly restoration?: Restoration;
}

export interface RollbackReport {
  readonly moment: Moment | undefined;
  readonly items: readonly RollbackItem[];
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

interface Candidate extends Omit<RollbackItem, "action"> {
  readonly all: readonly HistoryStep[];
  readonly steps: readonly HistoryStep[];
  /** Why it stays, where the history alone tells. */
  readonly stays: "no undo" | "not selected" | undefined;
}

function candidatesOf({ moment, relations }: Past, isSelected: (step: HistoryStep) => boolean): Candidate[] {
  const candidates = relations.flatMap((all): Candidate[] => {
    const steps = moment ? stepsSince(all, moment) : [];
    const last = steps.at(-1);
    const stays = !canBeUndone(steps) ? "no undo" : steps.some(isSelected) ? undefined : "not selected";
    if (!last || (stays && steps.every(({ isIdle }) => isIdle))) return [];
    const { node, relation } = last;
    return [{ node, relation, all, steps, stays, rows: totalRows(steps), isReplaced: Boolean(last.replaces) }];
  });
  return candidates.sort((a, b) => Number(a.steps[0]?.at) - Number(b.steps[0]?.at));
}

async function itemsOf(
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
    if (stays) return { action: { kind: "leave", why: stays } };
    const action = decideRollback(all, moment, await presentState(worker, relation), Date.now());
    if (action.kind !== "restore") return { action };
    const restoration = await restorationOf(worker, steps, details);
    const problem = restoration ? await problemWith(worker, restoration.earlier) : "its history is incomplete";
    return problem ? { action: { kind: "refuse", refusal: { kind: "unreadable", problem } } } : { action, restoration };
  };
  const items: RollbackItem[] = [];
  for (const candidate of candidates) items.push({ ...candidate, ...(await decide(candidate)) });
  return items;
}

/** An edit in place can be refused, by a foreign key or a generated column. The tables are then made anew. */
async function publishGroup(worker: Worker, group: readonly Restoration[], options: RestoreOptions): Promise<void> {
  const writes = [];
  for (const restoration of group) writes.push(await restoreWrite(worker, restoration, options));
  const { stop, published } = await new Publisher(worker, { members: writes.map(memberFor) }).publish();
  for (const { work } of writes) await ifPossible(worker.request, () => work.dropWorkTables());
  if (!stop || !("error" in stop)) return;
  if (options.inPlace && stop.error instanceof StatementError)
    return publishGroup(worker, group, { ...options, inPlace: false });
  if (published.size === 0) throw stop.error;
  throw new WhorlError(
    "ROLLBACK_STOPPED",
    `Only ${published.size} of ${group.length} tables were restored: ${stop.error.message}`,
    {
      hint: "This engine has no transactions. To finish, roll back again with --to, and a run from `whorl history`.",
    },
  );
}

async function publish(worker: Worker, { side, run }: Moment, restorations: readonly Restoration[]): Promise<void> {
  const { hash, invocationId, engine } = worker.request;
  const { hasTransactions } = engine.dialect.traits;
  const old = restorations.flatMap(({ start }) => memoryOf(start.record)?.lineage ?? []);
  const lineages = new Map(old.map((lineage) => [lineage, hash(invocationId + lineage)]));
  const options = { reason: `rolled back to ${side} run ${run.id.slice(0, 8)}`, lineages, inPlace: hasTransactions };
  // One transaction writes to one database.
  const databaseOf = ({ relation }: Restoration): string =>
    hasTransactions ? engine.dialect.schemaKey({ ...relation, schema: "" }) : "";
  for (const database of new Set(restorations.map(databaseOf)))
    await publishGroup(
      worker,
      restorations.filter((each) => databaseOf(each) === database),
      options,
    );
}

interface Survey {
  readonly history: TargetHistory;
  readonly moment: Moment | undefined;
  readonly candidates: readonly Candidate[];
}

async function look(worker: Worker, { to, selection }: RollbackOptions): Promise<Survey> {
  const history = await TargetHistory.open(worker);
  const selects = await selection(await history.nodes());
  const isSelected = ({ node }: HistoryStep): boolean => selects(node);
  const past = await pastOf(history, to, isSelected);
  return { history, moment: past.moment, candidates: candidatesOf(past, isSelected) };
}

function relationsToLock({ candidates }: Survey): Relation[] {
  return candidates.flatMap(({ relation, stays }) => (stays ? [] : relation));
}

/** It changes nothing unless `writes` is set and no item is refused. */
export function rollBack(request: Request, options: RollbackOptions): Promise<RollbackReport> {
  return withWorker(request, async (worker) => {
    const { session, survey } = worker;
    let seen = await look(worker, options);
    const locked = options.writes && request.engine.can.shared ? relationsToLock(seen) : [];
    const unlock = locked.length > 0 ? await session.lock(locked) : undefined;
    try {
      if (unlock) {
        // Taking a lock puts back what a build that died has set aside.
        for (const relation of locked) survey.state.invalidate(relation);
        survey.state.forgetStatuses();
        const wasWritten = await survey.state.refresh(session, locked);
        seen = await look(worker, options);
        if (wasWritten || relationsToLock(seen).length !== locked.length) {
          const hint = "Nothing was changed. Look at `whorl history`, and roll back again.";
          throw new WhorlError("CANNOT_ROLL_BACK", "Another run has just written to this target.", { hint });
        }
      }
      const { history, moment, candidates } = seen;
      const items = moment ? await itemsOf(worker, history, moment, candidates) : [];
      if (moment && options.writes && !items.some(({ action }) => action.kind === "refuse"))
        await publish(
          worker,
          moment,
          items.flatMap(({ restoration }) => restoration ?? []),
        );
      return { moment, items };
    } finally {
      await unlock?.();
    }
  });
}
