// What of a node may go into state as text. It is decided by what the render read, and never by searching its result,
// since a template can turn a value into anything.
import { type DataNode, type PrivateInputs, type Reads, UNSET } from "@whorl/core";
import { isPlainPart } from "@whorl/planner";

/** Whether a render's text may have been made from an environment variable or a secret. */
export function isPrivate(reads: Reads, inputs: PrivateInputs): boolean {
  return (
    Object.values(reads.env).some((value) => value !== UNSET) ||
    inputs.vars.some((name) => name in reads.vars) ||
    (inputs.inSettings && (reads.settings || reads.queried))
  );
}

/** The config values and vars that a reason may quote. */
export function quotableValues(
  node: DataNode,
  parts: Readonly<Record<string, string>>,
  renders: readonly Reads[],
  inputs: PrivateInputs,
): Record<string, string> | undefined {
  const quoted: Record<string, string> = {};
  const template = "raw_code" in node ? node.raw_code : "";
  for (const [name, json] of Object.entries(parts).filter(isPlainPart)) {
    const text = json.replaceAll('"', "");
    if (!inputs.inSettings || template.includes(text)) quoted[name] = text;
  }
  for (const reads of renders) {
    const withheld = [...inputs.vars, ...(isPrivate(reads, inputs) ? reads.defaulted : [])];
    for (const [name, text] of Object.entries(reads.vars)) {
      if (withheld.includes(name)) delete quoted[`var ${name}`];
      else quoted[`var ${name}`] = text;
    }
  }
  return Object.keys(quoted).length > 0 ? quoted : undefined;
}
