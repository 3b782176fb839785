// A materialization that the project or a package defines. It writes the real name, so only a rollback can withhold it.
import { checkContract, definitionsOf } from "@whorl/audit";
import { type Cell, labelOf, type OwnSteps, WhorlError } from "@whorl/core";
import { readSeed } from "@whorl/loaders";
import type { Job } from "../lifecycle/job.ts";
import { snapshotWrite } from "../snapshot/write.ts";
import { seedWrite } from "./replace.ts";
import type { Write } from "./write.ts";

function stepsFor(job: Job): OwnSteps {
  const { node, worker } = job;
  const { project, engine, invocation, emit } = worker.request;
  const refuse = (kinds: string): never => {
    throw new WhorlError(
      "BAD_MATERIALIZATION",
      `Its materialization takes a step for ${kinds}, which ${labelOf(node)} is not`,
      {
        place: node.whorl,
      },
    );
  };
  const model = node.resource_type === "model" ? node : undefined;
  const seed = node.resource_type === "seed" ? node : undefined;
  return {
    checkContract: async (sql) => void (await checkContract(model ?? refuse("a model"), sql, worker.checks)),
    definitions: (columns, constraints) =>
      definitionsOf(model ?? refuse("a model"), worker.checks, { columns, constraints }),
    async readSeed() {
      const options = { projectDir: project.dir, dialect: engine.dialect, emit };
      const { columns, batches } = await readSeed(seed ?? refuse("a seed"), options);
      const all: (readonly (readonly Cell[])[])[] = [];
      if (!invocation.empty) for await (const batch of batches) all.push(batch);
      return { columns, rows: all.flat() };
    },
    async write() {
      const write =
        node.resource_type === "snapshot" ? snapshotWrite(job) : seedWrite(job, seed ?? refuse("a seed or a snapshot"));
      return (await write.publish(false)) ?? { code: "OK" };
    },
  };
}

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
      const options = { ...surveyed.options, warehouse: worker.watcher.portFor(node), steps: stepsFor(job) };
      const outcome = await worker.request.renderer.materialize(node, job.sql, options);
      const made = await worker.session.find(surveyed.relation);
      if (made && node.resource_type === "model" && node.contract.enforced)
        await checkContract(node, `select * from ${worker.request.engine.dialect.name(made.relation)}`, worker.checks);
      return made && { ...outcome, kind: made.kind };
    },
  };
}
