// An audited view that is published with the table beneath it. It can be decided only once that table is written.
import { type AuditNode, type ModelNode, WhorlError } from "@whorl/core";
import type { Change, Written } from "@whorl/materialize";
import type { Surveyed } from "@whorl/survey";
import type { Member, Recording, StagedResults } from "../publish/group.ts";
import { NodeWork } from "../publish/node-work.ts";
import type { Worker } from "../worker.ts";
import { NodeBuild } from "./node-build.ts";
import { refreshOf } from "./refresh.ts";

export class DependentView implements Member {
  readonly work: NodeWork;
  readonly staging = "usual";
  /** These two are set once it is decided; `build` only if it is not skipped. */
  surveyed: Surveyed | undefined;
  build: NodeBuild | undefined;

  /** `passesUnitTests` runs them, and settles the view if they do not. */
  constructor(
    worker: Worker,
    readonly node: ModelNode,
    private readonly audits: readonly AuditNode[],
    private readonly passesUnitTests: () => Promise<boolean>,
  ) {
    this.work = new NodeWork(worker, node);
  }

  async change(staged: StagedResults): Promise<Change> {
    const { node, work } = this;
    const { worker } = work;
    if (staged.size > 0) {
      const { renderer, invocation } = worker.request;
      const options = {
        warehouse: worker.watcher.portFor(node),
        overrides: staged,
        empty: invocation.empty,
        silent: true,
      };
      return { kind: "view", content: { kind: "view", sql: (await renderer.render(node, options)).sql } };
    }
    if (!(await this.passesUnitTests())) throw new WhorlError("CANNOT_RUN", "Its unit tests did not pass");
    this.surveyed = await worker.survey.node(node, worker.surveyOptions(node));
    if (this.surveyed.action.kind === "skip") return { kind: "none" };
    this.build = new NodeBuild(worker, this.surveyed, this.audits, work);
    await this.build.runHooks("pre-hook", false);
    await this.build.preHooks?.();
    return this.build.change();
  }

  async afterWrite(written: Written | undefined): Promise<Recording | undefined> {
    this.work.worker.drafted.add(this.node.unique_id);
    return this.build ? this.build.afterWrite(written) : this.surveyed && refreshOf(this.surveyed);
  }
}
