// Adds a build's batches to its table's log of windows.
import type { Relation } from "@whorl/core";
import {
  intersect,
  positionText,
  subtract,
  supersededEntries,
  type Window,
  type WindowEntry,
  type WindowState,
} from "@whorl/planner";
import { WINDOWS_TABLE, WindowLog } from "@whorl/state";
import type { CursorMemory, CursorModel, CursorPlan, Survey } from "@whorl/survey";
import type { Session } from "@whorl/warehouse";

export interface WrittenBatch {
  readonly window: Window;
  readonly rows: number;
}

/** The workers of one build take turns at making the table, as two at once would conflict. */
const creations = new WeakMap<Survey, Promise<void>>();

function entries(seq: number, state: WindowState, windows: readonly Window[]): WindowEntry[] {
  return windows.map(({ start, end }) => ({ seq, state, start, end }));
}

/** It holds no position of its own, so a rollback leaves it right. */
export class Journal {
  /** It is exchanged once, if a batch shows that the model has local days. */
  plan: CursorPlan;
  readonly #lineage: string;
  readonly #log: WindowLog;
  readonly #survey: Survey;
  readonly #table: Relation;
  readonly #lastSeq: number;

  /** `buildId` names the lineage of a table that has none. */
  constructor(
    survey: Survey,
    { session, dialect }: CursorModel & { readonly session: Session },
    plan: CursorPlan,
    relation: Relation,
    buildId: string,
  ) {
    this.plan = plan;
    this.#lineage = plan.progress.memory?.lineage ?? buildId;
    this.#log = new WindowLog(session, dialect, relation, this.#lineage);
    this.#survey = survey;
    this.#table = { ...relation, identifier: WINDOWS_TABLE };
    this.#lastSeq = plan.progress.log.at(-1)?.seq ?? 0;
  }

  /** What the table's record carries between the batches of this build. */
  get memory(): CursorMemory {
    return { ...this.plan.memory, lineage: this.#lineage };
  }

  /** Call it outside a transaction. */
  async ensure(): Promise<void> {
    const { state } = this.#survey;
    if (state.entry(this.#table)) return;
    const turn = (creations.get(this.#survey) ?? Promise.resolve()).then(() => this.#log.ensure());
    creations.set(
      this.#survey,
      turn.catch(() => {}),
    );
    await turn;
  }

  /** What was found there, and all that this build sets out to write again: one that stops halfway leaves the rest due. */
  #opening(): WindowEntry[] {
    const { progress, reopened } = this.plan;
    const adopted = progress.log.length === 0 ? progress.finished : [];
    return [...entries(this.#lastSeq + 1, "adopted", adopted), ...entries(this.#lastSeq + 2, "due", reopened)];
  }

  #entriesOf({ window }: WrittenBatch, index: number): WindowEntry[] {
    const [seq, { final }] = [this.#lastSeq + 3 + index, this.plan];
    return [
      ...entries(seq, "finished", intersect([window], final)),
      ...entries(seq, "open", subtract([window], final)),
    ];
  }

  /** Logs the batches that follow the build's first `logged`, in the caller's transaction. */
  async append(batches: readonly WrittenBatch[], logged: number): Promise<void> {
    const written = batches.flatMap((batch, at) =>
      this.#entriesOf(batch, logged + at).map((entry, part) => ({
        ...entry,
        rows: part === 0 ? batch.rows : undefined,
      })),
    );
    const { type } = this.memory;
    const all = [...(logged === 0 ? this.#opening() : []), ...written];
    await this.#log.append(
      all.map((entry) => ({ ...entry, start: positionText(type, entry.start), end: positionText(type, entry.end) })),
    );
  }

  /** Deletes the entries that the build's batches have made needless. */
  async tidy(batches: readonly WrittenBatch[]): Promise<void> {
    const { log, memory } = this.plan.progress;
    const needless = supersededEntries([
      ...log,
      ...this.#opening(),
      ...batches.flatMap((batch, at) => this.#entriesOf(batch, at)),
    ]);
    if (needless.length > 0 || !memory) await this.#log.prune(needless);
  }
}
