// Whether a node's relation is built or skipped: the one decision behind `build`, `plan` and stale upstreams.
import { historyOf, type NodeAction, type Reason } from "@whorl/core";
import type { Definition } from "../fingerprint/definition.ts";
import { explainDefinition, explainInputs } from "../fingerprint/explain.ts";
import type { Label } from "../fingerprint/facts.ts";
import type { BuildRecord } from "../fingerprint/record.ts";
import { forcedBy } from "./forced.ts";
import { type WriteModeFacts, writeEffects } from "./write-mode.ts";

export interface NodeFacts extends WriteModeFacts {
  readonly definition: Definition;
  /** A hash of the grants and comments that it asks for. */
  readonly grantsHash: string | undefined;
  /** What the template read that differs from run to run. */
  readonly volatile?: string;
  /** The parents still to be built, if its template queries the warehouse: it may ask about more than its SQL reads. */
  readonly queriedParents?: readonly string[];
  /** For a cursor model: whether flags ask for a backfill, and its windows, once they are planned. */
  readonly isBackfill?: boolean;
  readonly windows?: Reason;
  readonly label: Label;
}

function unsettledReason({ unsettled, writtenBy }: BuildRecord): Reason | undefined {
  return unsettled && { kind: "unsettled", why: unsettled, writer: writtenBy };
}

function reasonsToBuild(facts: NodeFacts): Reason[] {
  const { relationStatus, record, definition, inputs } = facts;
  if (facts.isBackfill) return [{ kind: "backfill" }];
  const forced = forcedBy(facts.node, facts.invocation);
  if (forced) return [forced];
  if (relationStatus === "missing") return [{ kind: record ? "relation gone" : "new" }];
  if (!record) return [{ kind: "unrecorded" }];
  if (relationStatus === "altered") return [(record.stamp === "" && unsettledReason(record)) || { kind: "altered" }];
  if (record.clonedFrom !== undefined) return [{ kind: "cloned", target: record.clonedFrom }];

  const changes = [
    ...explainDefinition(record, definition, inputs.versions, facts.volatile),
    ...explainInputs(record, inputs.versions, facts.label),
    ...inputs.unknowns,
  ];
  if (changes.length > 0) return changes;
  const unsettled = unsettledReason(record);
  if (unsettled) return [unsettled];
  const read = Object.keys(inputs.versions);
  const readsTheSame =
    read.every((key) => key in record.inputs) &&
    (inputs.awaited.length > 0 || read.length === Object.keys(record.inputs).length);
  return readsTheSame ? [] : [{ kind: "other inputs" }];
}

/** Whether an unchanged node has new grants or comments, or a record that is out of date although its rows are not. */
function needsRefresh({ node, relationStatus, record, grantsHash }: NodeFacts): boolean {
  // Adding `full_refresh: false` builds nothing, but the record must know of it once the node is gone.
  if (record?.rebuildable && historyOf(node)) return true;
  return relationStatus === "restored" || record?.dressing !== grantsHash || record?.migrated === true;
}

export function decideNode(facts: NodeFacts): NodeAction {
  const { inputs, record, relationStatus } = facts;
  const fingerprint = facts.definition.hash;
  const windows = facts.windows ? [facts.windows] : [];
  const reasons = reasonsToBuild(facts);
  if (reasons.length > 0) {
    const onlyToSettle =
      relationStatus !== "altered" &&
      reasons.every((each) => each.kind === "unsettled" && each.why === record?.unsettled);
    return { kind: "build", reasons: [...reasons, ...windows], fingerprint, onlyToSettle, ...writeEffects(facts) };
  }
  const awaited = inputs.awaited.length > 0 ? inputs.awaited : (facts.queriedParents ?? []);
  if (awaited.length === 0)
    return { kind: "skip", reasons: [{ kind: "unchanged" }], fingerprint, refresh: needsRefresh(facts) };
  const condition: Reason = { kind: "builds if changed", inputs: awaited.map(facts.label) };
  return { kind: "wait", reasons: [condition, ...windows], fingerprint, awaited, ...writeEffects(facts) };
}
