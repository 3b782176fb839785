// What every table that keeps its history is guarded against: `--empty`, and inputs that it left without rows.
import { labelOf, WhorlError } from "@whorl/core";
import type { Job } from "../lifecycle/job.ts";
import type { Write } from "../writes/write.ts";

/** Also before a full refresh, which would swap the history for nothing. */
export function refuseEmptiedInput({ node, surveyed, worker }: Job): void {
  const { inputs, existing, record, relationStatus } = surveyed;
  const isHollow = record?.emptied === true && relationStatus !== "altered";
  if (!inputs.emptied || worker.request.invocation.empty || existing?.kind !== "table" || isHollow) return;
  throw new WhorlError(
    "EMPTIED_INPUT",
    `${inputs.emptied} was last built with --empty, and ${labelOf(node)} would take its missing rows for real`,
    { place: node.whorl, hint: `Build its inputs too: whorl build --select +${node.name}` },
  );
}

/** `--empty` on a table that is there: the query is checked, and no row changes. */
export function dryWrite(job: Job): Write {
  const check = (): Promise<unknown> => job.worker.session.describe(job.sql);
  return {
    preview: async () => [],
    async stage() {
      await check();
      return { override: { kind: "relation", relation: job.surveyed.relation } };
    },
    async publish() {
      await check();
      return { kind: "table", code: "OK", changed: false };
    },
  };
}
