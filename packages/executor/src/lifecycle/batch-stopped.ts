// How a materialization says that the audits of one batch have stopped it, before that batch was written.
import { WhorlError } from "@whorl/core";
import type { StatementError } from "@whorl/warehouse";
import type { Checked } from "./audits.ts";

export class BatchStopped extends WhorlError {
  /** The audits that failed, or the statement that the engine refused. */
  readonly reason: readonly Checked[] | StatementError;

  constructor(reason: readonly Checked[] | StatementError) {
    super("BATCH_STOPPED", "a batch failed its audits");
    this.reason = reason;
  }
}
