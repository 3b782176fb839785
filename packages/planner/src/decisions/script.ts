// Whether a script runs. A task always does, and an asset unless its file is what the script would make now.
import type { Action, Reason, Unknown } from "@whorl/core";
import { ORDER_INPUT } from "../fingerprint/explain.ts";
import { areAllVersioned, type InputFacts } from "../fingerprint/facts.ts";
import { type RunFacts, runAction } from "./check.ts";
import { forcedBy } from "./forced.ts";

export interface ScriptFacts extends RunFacts {
  /** A hash of its inputs' versions. */
  readonly inputsHash: string;
  /** A hash of the asset's file; undefined where there is none. */
  readonly output: string | undefined;
}

export function decideScript(facts: ScriptFacts): Action {
  const { node, last, output } = facts;
  const [lastInputs, lastOutput, lastOrder = facts.inputs.order] = last?.dataVersion.split(" ") ?? [];
  const reasonToRun = (): Reason | undefined => {
    if (node.resource_type === "task") return { kind: "task" };
    const forced = forcedBy(node, facts.invocation);
    if (forced) return forced;
    if (!last) return { kind: "new" };
    if (output === undefined) return { kind: "file gone" };
    if (last.definition !== facts.definition) return { kind: "script changed" };
    if (facts.inputs.unknowns[0]) return facts.inputs.unknowns[0];
    if (lastOutput === undefined) return { kind: "last run unversioned" };
    return lastOutput === output ? undefined : { kind: "file altered" };
  };
  const reordered: Reason | undefined = lastOrder === facts.inputs.order ? undefined : { kind: "row order" };
  return runAction(facts, reasonToRun(), lastInputs === facts.inputsHash ? reordered : { kind: "inputs changed" });
}

export interface AssetVersion {
  /** Empty where the next build must make the file again. */
  readonly version: string;
  /** Set where that is because of a query that the script sent. */
  readonly unknown?: Unknown;
}

/** The version to record once an asset has made the file `output`. `queried` is what its queries read. */
export function assetVersion({ inputs, inputsHash, output, label }: ScriptFacts, queried: InputFacts): AssetVersion {
  if (!areAllVersioned(inputs)) return { version: "" };
  const { [ORDER_INPUT]: readsOrder, ...versions } = queried.versions;
  const undeclared = [...Object.keys(versions), ...queried.awaited].find((key) => !(key in inputs.versions));
  const unknown = undeclared ? ({ kind: "undeclared input", name: label(undeclared) } as const) : queried.unknowns[0];
  return { version: unknown ? "" : `${inputsHash} ${output}${readsOrder ? ` ${inputs.order}` : ""}`, unknown };
}
