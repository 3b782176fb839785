// dbt-trino's `on_table_exists: skip`: a table that is there is not replaced, though its hooks and audits run.
import { grantsAndCommentsOf } from "@whorl/survey";
import type { Job } from "../lifecycle/job.ts";
import type { Write } from "./write.ts";

/** It records nothing, so the table's record goes on saying what it was really built from. */
export function keptWrite(job: Job): Write {
  const { node, surveyed, worker } = job;
  const { relation } = surveyed;
  return {
    caveats: ["Its table is left as it is, since on_table_exists is 'skip'."],
    preview: async () => [],
    stage: async () => ({ override: { kind: "relation", relation } }),
    async publish() {
      await worker.session.grantAndComment(relation, "table", grantsAndCommentsOf(node));
      worker.watcher.expectWrite(relation);
      return undefined;
    },
    report: () => ({ note: "kept by on_table_exists" }),
  };
}
