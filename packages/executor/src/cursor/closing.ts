// What a cursor model's record says once its last batch is written.

import { countRows, isTooLargeToChecksum } from "../incremental/counting.ts";
import { predicatesOf } from "../incremental/strategy.ts";
import type { Written } from "../writes/write.ts";
import type { WrittenBatch } from "./journal.ts";
import type { Run } from "./query.ts";

/** Also tidies the log, which must hold all of `batches`. */
export async function closingFacts(run: Run, batches: readonly WrittenBatch[]): Promise<Written> {
  const { job, probe, journal, strategy } = run;
  const { relation } = job.surveyed;
  await journal.tidy(batches);
  const rowsAffected = batches.reduce((sum, { rows }) => sum + rows, 0);
  return {
    kind: "table",
    code: "OK",
    rowsAffected,
    withoutChecksum: await isTooLargeToChecksum(job, relation, rowsAffected),
    // On the same inputs, a window is replaced by the rows that it holds.
    converged: !strategy.macro && !job.surveyed.readsItself && predicatesOf(job).length === 0,
    unsettled: journal.plan.unsettled,
    carried: { ...journal.memory, rows: await countRows(job, probe.dialect.name(relation)) },
  };
}
