// Whether rows that an earlier build staged for a node, and never published, are the ones that this build would stage.
import { canonicalJson, type Hash, type Unknown } from "@whorl/core";
import type { NodeFacts } from "../fingerprint/facts.ts";
import { forcedBy } from "./forced.ts";

export interface Origin {
  /** A hash of all that the staged rows are made from. */
  readonly key: string;
  /** Whether this build may use the tables that have that key. If not, it only leaves its own for `retry`. */
  readonly mayReuse: boolean;
}

/** Whether it only makes each run's rows differ, as the clock does, and hides no change of an input. */
function isChance(unknown: Unknown): boolean {
  if (unknown.kind === "indirect") return isChance(unknown.unknown);
  if (unknown.kind === "hook") return unknown.hook === "post-hook";
  return unknown.kind === "volatile sql" && ["clock", "random", "sequence"].includes(unknown.what);
}

/** `windows` says which a cursor model is to write. Undefined where a change of an input or of the table could go unseen. */
export function originOf(facts: NodeFacts, windows: string, hash: Hash): Origin | undefined {
  const { node, invocation, definition, inputs, record, relationStatus, incremental } = facts;
  const isKnown = inputs.awaited.length === 0 && inputs.unknowns.every(isChance);
  if (!isKnown || (incremental && relationStatus !== "recorded")) return undefined;
  const table = incremental && [record?.dataVersion, record?.stamp, record?.invocationId];
  const order = facts.passesOrderOn ? [inputs.order] : [];
  // The earlier build never checked its inputs after reading them, and they may have changed and changed back.
  const writes = (inputs.observed ?? [])
    .map(({ key, observation: { writers, deleted } }) => `${key} ${writers} ${deleted}`)
    .sort();
  return {
    key: hash(canonicalJson([definition.hash, inputs.versions, table, invocation.empty, windows, ...order, ...writes])),
    mayReuse: invocation.isRetry || (inputs.unknowns.length === 0 && !forcedBy(node, invocation)),
  };
}
