// What every table that keeps its history is guarded against: `--empty`, and inputs that it left without rows.
import type { Job } from "../lifecycle/job.ts";
import type { Write } from "../writes/write.ts";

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
