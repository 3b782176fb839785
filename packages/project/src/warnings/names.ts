// Names with spaces, which no selector can spell. A flag makes them errors.
import type { Json, Node } from "@whorl/core";
import type { Parse } from "../parse-context.ts";

/** The kinds that dbt checks under `require_resource_names_without_spaces`. */
const CHECKED = new Set<string>(["model", "seed", "snapshot", "analysis", "test"]);

/** By the id of what has the name, the node that stands for it. */
function spaced(nodes: readonly Node[], idOf: (node: Node) => string | false): Map<string, Node> {
  const found = new Map<string, Node>();
  for (const node of nodes) {
    const id = idOf(node);
    if (id !== false && id.includes(" ") && !found.has(id)) found.set(id, node);
  }
  return found;
}

function report({ problems }: Parse, found: ReadonlyMap<string, Node>, flag: string, setting: Json | undefined): void {
  // Unless the flag is set, dbt 1.11 either refuses the project or says nothing.
  const grade = setting === undefined ? "advice" : undefined;
  for (const [unique_id, { whorl }] of found) {
    const text = `The name of '${unique_id}' has a space`;
    if (setting === true) problems.report("BAD_NAME", text, { place: whorl, hint: `Rename it: ${flag} is set.` });
    else problems.warn("SpacesInResourceNameDeprecation", text, whorl, { grade, data: { unique_id, level: "warn" } });
  }
  if (found.size === 0) return;
  const text = `Names with spaces are deprecated, and ${flag} refuses ${found.size} of the project's.`;
  problems.warn("ResourceNamesWithSpacesDeprecation", text, undefined, {
    grade,
    data: { count_invalid_names: found.size },
  });
}

export function checkNames(parse: Parse, nodes: readonly Node[]): void {
  const check = (flag: string, idOf: (node: Node) => string | false): void =>
    report(parse, spaced(nodes, idOf), flag, parse.setup.flags[flag]);
  check("require_resource_names_without_spaces", (node) => CHECKED.has(node.resource_type) && node.unique_id);
  check("require_source_and_semantic_model_names_without_spaces", (node) =>
    node.resource_type === "source"
      ? `source.${node.package_name}.${node.source_name}`
      : node.resource_type === "semantic_model" && node.unique_id,
  );
  for (const { resource_type, name, whorl } of nodes) {
    if (resource_type !== "exposure" || /^[\p{L}\p{N}_-]+$/u.test(name)) continue;
    const text = `The name of the exposure '${name}' should have only letters, digits and underscores. Put the rest in 'label'.`;
    parse.problems.warn("ExposureNameDeprecation", text, whorl, { data: { exposure: name } });
  }
}
