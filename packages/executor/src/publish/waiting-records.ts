// Where statements are slow, records are written many at a time. One that is lost only has its node built again.
import { refusalOf, type WhorlError } from "@whorl/core";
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
  /** How many have come since the last write, whether or not that failed. */
  #added = 0;

  add(record: WaitingRecord): void {
    this.#waiting.push(record);
    this.#added++;
  }

  get count(): number {
    return this.#waiting.length;
  }

  get areDue(): boolean {
    return this.#added >= MOST_WAITING;
  }

  /** Checks all their inputs together, and appends them in one statement for each schema. Those that are refused wait on. */
  async write(survey: Survey, session: Session): Promise<void> {
    const { state, context } = survey;
    const left = new Set(this.#waiting.splice(0));
    const schemaOf = ({ row }: WaitingRecord): string => context.engine.dialect.schemaKey(row.schema);
    this.#added = 0;
    try {
      const toCheck = [...left].flatMap(({ unchecked }) => unchecked ?? []);
      const found = await survey.writes.ofNodes(toCheck, { session });
      const changed = toCheck.filter((_, at) => found[at]?.wereWritten);
      const rowOf = ({ row, unchecked }: WaitingRecord): FingerprintRow => {
        const record = unchecked && changed.includes(unchecked) && state.record(unchecked.relation);
        return record ? state.draft(unchecked.relation, withInputChanged(record), row.sql).row : row;
      };
      let firstRefusal: WhorlError | undefined;
      for (const schema of new Set([...left].map(schemaOf))) {
        const own = [...left].filter((record) => schemaOf(record) === schema);
        const refusal = await refusalOf(state.store.append(session, own.map(rowOf)));
        if (refusal) firstRefusal ??= refusal;
        else for (const record of own) left.delete(record);
      }
      if (firstRefusal) throw firstRefusal;
    } finally {
      this.#waiting.unshift(...left);
    }
  }
}
