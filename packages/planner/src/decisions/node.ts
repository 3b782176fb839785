// Whether a node's relation is built or skipped: the one decision behind `build`, `plan` and stale upstreams.
import { historyOf, type NodeAction, type Reason } from "@whorl/core";
import { isBackfill } from "../cursor/overrides.ts";
import { DATE_INPUT, explainDefinition, explainInputs, ORDER_INPUT } from "../fingerprint/explain.ts";
import type { NodeFacts } from "../fingerprint/facts.ts";
import { doubtedInput } from "../fingerprint/observations.ts";
import type { BuildRecord } from "../fingerprint/record.ts";
import { forcedBy } from "./forced.ts";
import { decideWrite } from "./write-mode.ts";

function unsettledReason({ unsettled, writtenBy }: BuildRecord): Reason | undefined {
  return unsettled && { kind: "unsettled", why: unsettled, writer: writtenBy };
}

function isReordered({ inputs, passesOrderOn }: NodeFacts, record: BuildRecord): boolean {
  const counts = passesOrderOn || ORDER_INPUT in inputs.versions;
  return counts && inputs.order !== record.inputOrder;
}

function reasonsToBuild(facts: NodeFacts): Reason[] {
  const { node, invocation, relationStatus, record, inputs } = facts;
  if (isBackfill(node, invocation)) return [{ kind: "backfill" }];
  const forced = forcedBy(node, invocation);
  if (forced) return [forced];
  if (facts.sample) return [{ kind: "forced", by: "--sample" }];
  if (relationStatus === "missing") return [{ kind: record ? "relation gone" : "new" }];
  if (!record) return [{ kind: "unrecorded" }];
  if (relationStatus === "altered" && record.stamp !== "" && facts.existing?.isRemade) {
    const changes = [...explainDefinition(record, facts), ...explainInputs(record, facts)];
    return changes.length > 0 ? changes : [{ kind: "remade" }];
  }
  if (relationStatus === "altered") return [(record.stamp === "" && unsettledReason(record)) || { kind: "altered" }];
  if (record.clonedFrom !== undefined) return [{ kind: "cloned", target: record.clonedFrom }];

  const changes = [...explainDefinition(record, facts), ...explainInputs(record, facts), ...inputs.unknowns];
  if (changes.length > 0) return changes;
  const unsettled = unsettledReason(record);
  if (unsettled) return [unsettled];
  if (record.emptied && inputs.emptied === undefined && inputs.awaited.length === 0)
    return [{ kind: "input whole again" }];
  const doubted = doubtedInput(record.doubts, inputs.observed);
  if (doubted !== undefined) return [{ kind: "perhaps written while read", input: facts.label(doubted) }];
  if (facts.output !== record.output) return [{ kind: facts.output === "" ? "file gone" : "file altered" }];
  if (isReordered(facts, record)) return [{ kind: "row order" }];
  const read = Object.keys(inputs.versions);
  const readsTheSame =
    read.every((key) => key in record.inputs) &&
    (inputs.awaited.length > 0 || read.length === Object.keys(record.inputs).length);
  // Only the `is_incremental()` branch may read the date.
  if (facts.incremental && DATE_INPUT in inputs.versions && !(DATE_INPUT in record.inputs))
    return [{ kind: "unsettled", why: "first run" }];
  if (!readsTheSame) return [{ kind: "other inputs" }];
  return relationStatus === "unverified" ? [{ kind: "unverified" }] : [];
}

/** Whether an unchanged node has grants, indexes or comments to apply, or a record that is out of date although its rows are not. */
function needsRefresh({ node, relationStatus, record, grantsHash, hasDrifted }: NodeFacts): boolean {
  if (hasDrifted) return true;
  // Adding `full_refresh: false` builds nothing, but the record must know of it once the node is gone.
  if (record?.rebuildable && historyOf(node)) return true;
  const isStale = relationStatus === "restored" || relationStatus === "unwritten";
  return isStale || record?.dressing !== grantsHash || record?.migrated === true;
}

/** `windows` are a cursor model's, once they are planned. They come last among its reasons. */
export function decideNode(facts: NodeFacts, ...windows: readonly Reason[]): NodeAction {
  const { inputs, record, relationStatus } = facts;
  const fingerprint = facts.definition.hash;
  const reasons = reasonsToBuild(facts);
  if (reasons.length > 0) {
    const isOnlyUnsettled =
      relationStatus !== "altered" &&
      reasons.every((each) => each.kind === "unsettled" && each.why === record?.unsettled);
    return { kind: "build", reasons: [...reasons, ...windows], fingerprint, isOnlyUnsettled, ...decideWrite(facts) };
  }
  const awaited = inputs.awaited.length > 0 ? inputs.awaited : (facts.queriedParents ?? []);
  if (awaited.length === 0)
    return { kind: "skip", reasons: [{ kind: "unchanged" }], fingerprint, refresh: needsRefresh(facts) };
  const condition: Reason = { kind: "builds if changed", inputs: awaited.map(facts.label) };
  return { kind: "wait", reasons: [condition, ...windows], fingerprint, awaited, ...decideWrite(facts) };
}
