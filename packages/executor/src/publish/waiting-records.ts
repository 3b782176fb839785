// Where statements are slow, records are written many at a time. One that is lost only has its node built again.
import { withInputChanged } from "@whorl/planner";
import type { FingerprintRow } from "@whorl/state";
import type { Survey, Surveyed } from "@whorl/survey";
import type { Session } from "@whorl/warehouse";

/** So many wait at most, which bounds what a build that is killed must do again. */
const MOST_WAITING = 20;

export interface WaitingRecord {
  readonly row: FingerprintRow;
  /** The survey of a node whose inputs are still to be checked again. */
  readonly unchecked?: Surveyed;
}

export class WaitingRecords {
  readonly #waiting: WaitingRecord[] = [];

  add(record: WaitingRecord): void {
    this.#waiting.push(record);
  }

  get count(): number {
    return this.#waiting.length;
  }

  get areDue(): boolean {
    return this.count >= MOST_WAITING;
  }

  /** Checks all their inputs together, and appends them in one statement for each schema. After a failure they wait on. */
  async write(survey: Survey, session: Session): Promise<void> {
    const { state } = survey;
    const taken = this.#waiting.splice(0);
    try {
      const changed = await survey.withChangedInputs(
        taken.flatMap(({ unchecked }) => unchecked ?? []),
        { session },
      );
      const rows = taken.map(({ row, unchecked }) => {
        const record = unchecked && changed.includes(unchecked) && state.record(unchecked.relation);
        return record ? state.draft(unchecked.relation, withInputChanged(record), row.sql).row : row;
      });
      await state.store.append(session, rows);
    } catch (error) {
      this.#waiting.unshift(...taken);
      throw error;
    }
  }
}
