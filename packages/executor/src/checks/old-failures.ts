// Old bad rows must not freeze a table that keeps its history: only a failure that the write would add withholds it.
import { countRows } from "@whorl/materialize";
import { queryOf, type Surveyed } from "@whorl/survey";
import { ifPossible } from "../failure.ts";
import type { Worker } from "../worker.ts";
import { type AuditResult, checkAudits } from "./audits.ts";

/** Whether all that an audit found in the staged rows of these nodes is in the published rows too. */
export async function failedBefore(
  worker: Worker,
  { node, outcome, audit }: AuditResult,
  held: readonly Surveyed[],
): Promise<boolean> {
  // The audit's own SQL is without its `limit`, which the old failures may fill by themselves.
  const staged = outcome.failure?.query && (audit ? queryOf(worker.request, audit.sql) : outcome.failure.query);
  if (outcome.status !== "fail" || !staged || !held.every(({ incremental }) => incremental)) return false;
  const answer = await ifPossible(worker.request, async () => {
    const [before] = await checkAudits(worker, [node], { written: new Set(node.depends_on.nodes) });
    if (!before?.audit || !before.outcome.failure?.query) return false;
    const published = queryOf(worker.request, before.audit.sql);
    if ((before.outcome.failures ?? 0) < (outcome.failures ?? 0)) return false;
    const count = (rows: string): Promise<number> => countRows(worker.checks, `(\n${rows}\n) _whorl_failing`);
    if (node.config.limit && (await count(published)) < (await count(staged))) return false;
    // Closing a snapshot's row changes it, so whole rows cannot be compared there.
    if (!node.test_metadata && held.some((each) => each.node.resource_type === "snapshot")) return true;
    const added = `select * from (\n${staged}\n) _whorl_staged except select * from (\n${published}\n) _whorl_published`;
    return (await count(added)) === 0;
  });
  return answer === true;
}
