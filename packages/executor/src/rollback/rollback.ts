// `whorl rollback`: finds the moment, locks what has been written since, decides on each relation, and restores them.
import { type Relation, WhorlError } from "@whorl/core";
import type { HistoryStep, Moment } from "@whorl/planner";
import { TargetHistory } from "../history/reading.ts";
import type { Request } from "../request.ts";
import { type Worker, withWorker } from "../worker.ts";
import { type Candidate, candidatesOf, itemsOf, type RollbackItem } from "./items.ts";
import { pastOf } from "./moment.ts";
import { publishRestored } from "./publishing.ts";

export interface RollbackOptions {
  /** The start of a run's id. */
  readonly to: string | undefined;
  /** Given the unique ids in the history, tells which nodes are selected. */
  readonly selection: (ids: readonly string[]) => Promise<(id: string) => boolean>;
  readonly writes: boolean;
}

export interface RollbackReport {
  readonly moment: Moment | undefined;
  readonly items: readonly RollbackItem[];
}

interface Seen {
  readonly history: TargetHistory;
  readonly moment: Moment | undefined;
  readonly candidates: readonly Candidate[];
}

async function look(worker: Worker, { to, selection }: RollbackOptions): Promise<Seen> {
  const history = await TargetHistory.open(worker);
  const selects = await selection(await history.nodes());
  const isSelected = ({ node }: HistoryStep): boolean => selects(node);
  const past = await pastOf(history, to, isSelected);
  return { history, moment: past.moment, candidates: candidatesOf(past, isSelected) };
}

function relationsToLock({ candidates }: Seen): Relation[] {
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
        await publishRestored(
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
