// Nodes that are published together, and the audits that stand between them and their readers.
import { type AuditNode, hooksOf } from "@whorl/core";
import { strategyMacro } from "@whorl/survey";
import { type AuditResult, checkAudits, hasFailedAudit } from "../checks/audits.ts";
import type { Gate, StagedResults } from "../publish/group.ts";
import type { Worker } from "../worker.ts";
import type { DependentView } from "./dependent-view.ts";
import type { GroupAudit } from "./grouping.ts";
import type { NodeBuild } from "./node-build.ts";

export interface NodeGroup {
  /** The members whose parents are all settled. */
  readonly builds: readonly NodeBuild[];
  readonly views: readonly DependentView[];
  readonly audits: readonly GroupAudit[];
  /** By audit, the number of failures that were in the published rows already. */
  readonly tolerated: Map<AuditNode, number>;
}

export function membersOf({ builds, views }: NodeGroup): (NodeBuild | DependentView)[] {
  return [...builds, ...views];
}

export function auditIn({ audits }: Pick<NodeGroup, "audits">, { node }: AuditResult): GroupAudit | undefined {
  return audits.find((audit) => audit.node === node);
}

/** Whether an audit's result keeps the group from being published. */
export function withholds(group: NodeGroup, result: AuditResult): boolean {
  const { node, outcome } = result;
  if (outcome.status === "error") return !auditIn(group, result)?.hasBrokenParent;
  return hasFailedAudit(result) && (outcome.failures ?? 0) > (group.tolerated.get(node) ?? -1);
}

export class AuditGate implements Gate {
  readonly trustsStagedRows: boolean;
  /** From the last time that the audits ran. */
  results: readonly AuditResult[] = [];

  constructor(
    private readonly worker: Worker,
    private readonly group: NodeGroup,
  ) {
    const { builds, views, audits } = group;
    const hasPostHooks = membersOf(group).some(({ node }) => hooksOf(node, "post-hook", true).length > 0);
    const mayRewrite = builds.some(({ surveyed }) => surveyed.hooks.writesRows) || views.length > 0;
    // A strategy's macro is staged on a copy, which lacks the table's indexes.
    const { renderer, dialect } = worker.checks;
    const hasMacro = builds.some(
      ({ node, surveyed }) => surveyed.incremental && strategyMacro(renderer, dialect, node),
    );
    this.trustsStagedRows =
      !(hasPostHooks && mayRewrite) && !hasMacro && !audits.some(({ hasBrokenParent }) => hasBrokenParent);
  }

  /** The audits that each batch has passed need not read the whole, unless a hook could write the rows that they judged. */
  #proved(): AuditNode[] {
    const { builds, views } = this.group;
    const isHooked =
      builds.some(({ surveyed, mayBeRewritten }) => surveyed.hooks.writesRows || mayBeRewritten) ||
      views.some(({ node }) => hooksOf(node).length > 0);
    return isHooked ? [] : builds.flatMap(({ batchAudits }) => batchAudits.proved);
  }

  async #passes(
    written: readonly string[],
    overrides?: StagedResults,
    known?: readonly AuditResult[],
  ): Promise<boolean> {
    const audits = this.group.audits.map(({ node }) => node);
    const options = { written: new Set(written), overrides, known, proved: this.#proved() };
    this.results = await checkAudits(this.worker, audits, options);
    return !this.results.some((result) => withholds(this.group, result));
  }

  passesStaged(staged: StagedResults): Promise<boolean> {
    return this.#passes([...staged.keys()], staged);
  }

  passesWritten(): Promise<boolean> {
    const { builds, views } = this.group;
    const written = [...builds, ...views.filter(({ build }) => build)].map(({ node }) => node.unique_id);
    const areKnown = this.trustsStagedRows && !builds.some((build) => build.mayBeRewritten);
    return this.#passes(written, undefined, areKnown ? this.results : undefined);
  }
}
