// A materialization that the project or a package defines. It writes the real name, so only a rollback can withhold it.
import { contractFor } from "@whorl/audit";
import type { Job } from "../lifecycle/job.ts";
import type { Write } from "./write.ts";

export function customWrite(job: Job): Write {
  const { worker, node, surveyed } = job;
  return {
    runsHooks: true,
    caveats: [
      worker.request.engine.can.transactions
        ? "A custom materialization is audited before its transaction commits; what it writes outside the database cannot be held back."
        : "A custom materialization writes the published name, and this engine cannot roll back: its audits only block its descendants.",
    ],
    async publish() {
      const options = { ...surveyed.options, warehouse: worker.watcher.portFor(node) };
      const outcome = await worker.request.renderer.materialize(node, job.sql, options);
      const made = await worker.session.find(surveyed.relation);
      if (made && node.resource_type === "model")
        await contractFor(node, `select * from ${worker.request.engine.dialect.name(made.relation)}`, worker.checks);
      return made && { ...outcome, kind: made.kind };
    },
  };
}
