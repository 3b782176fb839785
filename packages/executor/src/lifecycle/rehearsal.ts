// Stages a group and audits the staged rows, changing nothing that readers see.
import type { ModelNode, RefOverride, Relation } from "@whorl/core";
import type { Worker } from "../worker.ts";
import { type Checked, checkAudits } from "./audits.ts";
import { type Group, provedBy } from "./group.ts";
import type { Job } from "./job.ts";

export class Rehearsal {
  readonly overrides = new Map<string, RefOverride>();
  /** By node id. */
  readonly tables = new Map<string, Relation>();
  readonly #worker: Worker;

  constructor(worker: Worker) {
    this.#worker = worker;
  }

  async stage(job: Job): Promise<void> {
    const { write, node } = job;
    const staged = await job.step("build", async () => write.stage?.());
    if (staged) this.overrides.set(node.unique_id, staged.override);
    if (staged?.table) this.tables.set(node.unique_id, staged.table);
  }

  /** Has a view stand for its query over the staged table. */
  async follow(view: ModelNode): Promise<void> {
    const { request, watcher, session } = this.#worker;
    const { overrides } = this;
    const { sql } = await request.renderer.render(view, {
      warehouse: watcher.portFor(view),
      overrides,
      empty: request.invocation.empty,
      silent: true,
    });
    await session.describe(sql);
    overrides.set(view.unique_id, { kind: "query", sql });
  }

  audit(group: Group): Promise<Checked[]> {
    const { overrides } = this;
    return checkAudits(
      this.#worker,
      group.audits.map(({ node }) => node),
      { overrides, written: new Set(overrides.keys()), proved: provedBy(group) },
    );
  }
}
