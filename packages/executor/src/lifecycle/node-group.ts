// Nodes that are published together, and the audits that stand between them and their readers.
import type { AuditNode } from "@whorl/core";
import { type AuditOptions, type AuditResult, hasFailedAudit } from "../checks/audits.ts";
import type { GatingAudit } from "../schedule/unit-graph.ts";
import type { NodeBuild } from "./node-build.ts";
import type { UnitMember } from "./unit-member.ts";

export interface GroupAudit extends GatingAudit {
  /** The unsettled members that it reads or holds. */
  readonly needs: readonly UnitMember[];
  /** Another of its parents has failed. It still protects readers, against that parent's published rows, but cannot pass. */
  readonly hasBrokenParent: boolean;
}

export interface NodeGroup {
  /** Each after those that it reads. */
  readonly members: readonly UnitMember[];
  readonly audits: readonly GroupAudit[];
  /** By audit, the number of failures that were in the published rows already. */
  readonly tolerated: Map<AuditNode, number>;
  /** The audits that could not run on staged rows, and so wait until those are written. */
  readonly auditedLate: Set<AuditNode>;
}

export function auditIn({ audits }: NodeGroup, { node }: AuditResult): GroupAudit | undefined {
  return audits.find((audit) => audit.node === node);
}

/** These members, and all that they read. */
export function above(members: readonly UnitMember[]): Set<UnitMember> {
  const all = new Set(members);
  for (const member of all) for (const parent of member.after) all.add(parent);
  return all;
}

/** The members that read a node with one of these ids, however indirectly. That node may be settled already. */
export function below({ members }: NodeGroup, ids: readonly string[]): Set<UnitMember> {
  const [all, reached] = [new Set<UnitMember>(), new Set(ids)];
  for (const member of members) {
    const parents = [...member.node.depends_on.nodes, ...member.after.map(({ id }) => id)];
    if (!parents.some((id) => reached.has(id))) continue;
    all.add(member);
    reached.add(member.id);
  }
  return all;
}

/** The builds that these audits read or hold. */
export function buildsFor(audits: readonly GroupAudit[]): NodeBuild[] {
  return [...new Set(audits.flatMap(({ needs }) => needs))].flatMap(({ build }) => build ?? []);
}

/** How audits read what their group has written: none is skipped for that, nor kept from a hook's rows by `--empty`. */
export function onWritten(audits: readonly GroupAudit[]): Pick<AuditOptions, "written" | "afterHooks"> {
  const builds = buildsFor(audits);
  return {
    written: new Set(builds.map(({ node }) => node.unique_id)),
    afterHooks: builds.some(({ surveyed }) => surveyed.hooks.writesRows),
  };
}

/** Whether an audit's result keeps the group from being published. */
export function withholds(group: NodeGroup, result: AuditResult): boolean {
  const { node, outcome } = result;
  if (outcome.status === "error") return !auditIn(group, result)?.hasBrokenParent;
  return hasFailedAudit(result) && (outcome.failures ?? 0) > (group.tolerated.get(node) ?? -1);
}
