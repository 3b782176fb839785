// The one decision behind `build`, `plan` and stale upstreams: facts in, a verdict and its reasons out.
import type { Verdict } from "@whorl/core";
import type { Definition } from "./definition.ts";
import { explainDefinition, explainInputs, explainRendering } from "./explain.ts";
import type { BuildRecord } from "./record.ts";
import type { Unknown } from "./unknown.ts";

/** The present versions of what some SQL reads. */
export interface Inputs {
  readonly versions: Readonly<Record<string, string>>;
  /** Whatever has no version, here or behind a view. */
  readonly unknowns: readonly Unknown[];
  /** The nodes still to be built that write something read here. What they write is left out of `versions`. */
  readonly awaited: readonly string[];
  /** An input that `--empty` left without its rows. */
  readonly emptied?: string;
}

/** How the relation stands to its latest record. */
export type RelationStatus =
  | "missing"
  | "unrecorded"
  /** Something else has written it. */
  | "altered"
  | "recorded"
  /** It was touched, but its checksum is the recorded one. */
  | "restored";

export interface Facts {
  /** The flag or config that asks for a build whatever has changed. */
  readonly forced: string | undefined;
  readonly relationStatus: RelationStatus;
  readonly record: BuildRecord | undefined;
  readonly definition: Definition;
  readonly inputs: Inputs;
  /** What the template read that differs from run to run. */
  readonly volatile: string | undefined;
  /** The name that users know an input's key, or a node's id, by. */
  readonly label: (key: string) => string;
}

function reasonsToBuild({ forced, relationStatus, record, definition, inputs, volatile, label }: Facts): string[] {
  if (forced) return [forced];
  if (relationStatus === "missing") return [record ? "its relation is gone" : "new"];
  if (!record) return ["whorl has no record of building it"];
  if (relationStatus === "altered")
    return [record.stamp === "" && record.unsettled ? record.unsettled : "something else has written it"];
  if (record.clonedFrom !== undefined) return [`it was cloned from ${record.clonedFrom}`];

  const reasons = [
    ...(record.definition === definition.hash
      ? []
      : explainDefinition(record, definition, explainRendering(record, inputs.versions, volatile))),
    ...explainInputs(record, inputs.versions, label),
    ...inputs.unknowns.map(({ cause }) => cause),
  ];
  if (reasons.length > 0) return reasons;
  if (record.unsettled) return [record.unsettled];
  const read = Object.keys(inputs.versions);
  const same =
    read.every((key) => key in record.inputs) &&
    (inputs.awaited.length > 0 || read.length === Object.keys(record.inputs).length);
  return same ? [] : ["its names point to other relations"];
}

export function decide(facts: Facts): Verdict {
  const fingerprint = facts.definition.hash;
  const reasons = reasonsToBuild(facts);
  if (reasons.length > 0) return { action: "build", reasons, fingerprint };
  const { awaited } = facts.inputs;
  if (awaited.length === 0) return { action: "skip", reasons: ["unchanged"], fingerprint };
  return { action: "maybe", reasons: [`builds if ${awaited.map(facts.label).join(" or ")} changes`], fingerprint };
}
