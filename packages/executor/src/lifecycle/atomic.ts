// Under `--atomic`, one failure withholds the whole run: this gives the other nodes their results.
import { labelOf, type ResultEntry, WITHHELD } from "@whorl/core";
import type { AuditResult } from "../checks/audits.ts";
import { noteWithheld } from "../checks/withheld-rows.ts";
import type { Publication } from "../publish/publisher.ts";
import type { RunResults } from "../run-results.ts";
import type { Worker } from "../worker.ts";
import { settleAudits } from "./conclusion.ts";
import { keepCapture } from "./kept-capture.ts";
import { below, type NodeGroup } from "./node-group.ts";

const NAMED_CAUSES = 3;

function causeText({ failures }: RunResults): string {
  const names = failures.slice(0, NAMED_CAUSES).map(labelOf).join(", ");
  const more = failures.length > NAMED_CAUSES ? ` and ${failures.length - NAMED_CAUSES} more` : "";
  return `Withheld with the whole atomic build, because ${names}${more} failed`;
}

/** `checked` is what the audits gave before the run stopped. Whatever was not reached is skipped. */
export async function withholdRun(
  worker: Worker,
  results: RunResults,
  group: NodeGroup,
  { reached, staging }: Publication,
  checked: readonly AuditResult[],
): Promise<void> {
  const unsettled = checked.filter(({ node }) => !results.isSettled(node.unique_id));
  // Those rows never went live, so no pass is remembered and no failure stored.
  const toReport = unsettled.map(({ node, outcome }) => ({ node, outcome }));
  await noteWithheld(
    worker,
    group,
    unsettled.map(({ node, outcome, staged }) => ({ node, outcome, staged })),
    staging,
  );
  await settleAudits(worker, results, group.audits, toReport);
  const staged = group.members.filter(({ id }) => reached?.has(id));
  const changing = staged.filter(({ build }) => !build?.isSameView);
  const belowChanges = below(
    group,
    changing.map(({ id }) => id),
  );
  const entries: ResultEntry[] = [];
  for (const member of results.failures.length > 0 ? staged : []) {
    const { id, node, build } = member;
    // Such a view shows its source's rows whatever becomes of the run.
    if (results.isSettled(id) || (build?.isSameView && !belowChanges.has(member))) continue;
    const message = causeText(results);
    const kept = build && (await keepCapture(build));
    const failure = kept && ({ phase: "promote", message, place: { file: node.whorl.file }, ...kept } as const);
    entries.push({ ...build?.entry(false), node, status: "error", code: WITHHELD, message, failure });
  }
  for (const entry of entries) results.settle(entry, worker.id);
  results.skipTheRest();
}
