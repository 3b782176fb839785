// Where statements are slow, records are written many at a time. One that is lost only has its node built again.
import type { Draft, FingerprintRow } from "@whorl/state";

/** So many wait at most, which bounds what a build that is killed must do again. */
const MOST_WAITING = 20;

export class LateRecords {
  readonly #rows: FingerprintRow[] = [];

  /**
   * Says whether the record can wait. That of a table with history cannot, nor one that says that `--empty` has left a
   * table without rows, nor a copy's, whose lock is given back at once.
   */
  accept({ row, record }: Draft): boolean {
    const canWait = record.rebuildable === true && !record.emptied && row.definition !== "copy";
    if (canWait) this.#rows.push(row);
    return canWait;
  }

  get areDue(): boolean {
    return this.#rows.length >= MOST_WAITING;
  }

  take(): FingerprintRow[] {
    return this.#rows.splice(0);
  }
}
