// A materialization that the project or a package defines. It writes the real name, so only a rollback can withhold it.
import type { Job } from "../lifecycle/job.ts";
import type { Write } from "./write.ts";

export function customWrite(job: Job): Write {
  const { worker, node, surveyed } = job;
  return {
    runsHooks: true,
    async publish() {
      const options = { ...surveyed.options, warehouse: worker.watcher.portFor(node) };
      const outcome = await worker.request.renderer.materialize(node, job.sql, options);
      const made = await worker.session.find(surveyed.relation);
      return made && { ...outcome, kind: made.kind };
    },
  };
}
