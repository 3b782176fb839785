// `state:` against a saved manifest, or against another target's fingerprints.
import { type Emit, type JsonObject, type Project, reachable } from "@whorl/core";
import type { Differences } from "../fingerprint/modified.ts";
import { checkContracts } from "./breaking-changes.ts";
import type { NodeTest } from "./by-name.ts";
import {
  body,
  configs,
  contract,
  description,
  differs,
  persistedDescriptions,
  plainText,
  relation,
} from "./likeness.ts";
import { oneOf } from "./spec.ts";

export interface SavedProject {
  /** Every enabled node of any type, and every macro, by unique id. */
  readonly nodes: ReadonlyMap<string, JsonObject>;
  readonly macros: ReadonlyMap<string, JsonObject>;
}

const ASPECTS = {
  "modified.body": body,
  "modified.configs": configs,
  "modified.relation": relation,
  "modified.persisted_descriptions": persistedDescriptions,
  "modified.contract": contract,
};
const VALUES = [
  ...(["new", "old", "modified", "unmodified", "modified.macros"] as const),
  ...(Object.keys(ASPECTS) as (keyof typeof ASPECTS)[]),
];

/** Built-in macros are not among the project's, so dbt's own never count as changed. */
function usesChangedMacro(project: Project, saved: SavedProject): NodeTest {
  const callers = new Map<string, string[]>();
  const edited: string[] = [];
  for (const [id, macro] of project.macros) {
    if (plainText(macro.macro_sql) !== plainText(saved.macros.get(id)?.macro_sql)) edited.push(id);
    for (const called of macro.depends_on.macros) callers.get(called)?.push(id) ?? callers.set(called, [id]);
  }
  const changed = new Set([...edited, ...reachable(callers, edited)]);
  return (node) => node.depends_on.macros.some((id) => changed.has(id));
}

function warnOfLargeSeeds(project: Project, saved: SavedProject, emit: Emit): void {
  for (const [id, node] of project.nodes) {
    if (node.resource_type !== "seed" || node.checksum.name !== "path" || differs(body, node, saved.nodes.get(id)))
      continue;
    const text = `A manifest knows a seed over 1 MiB only by its path, so state:modified cannot tell whether ${node.name} was edited.`;
    emit({ kind: "warning", name: "SeedExceedsLimitSamePath", text, place: { file: node.whorl.file } });
  }
}

/** Gives the test for each `state:` value. Broken contracts are reported once, however many criteria ask. `clock` is the time, in milliseconds. */
export function compareWithManifest(
  project: Project,
  saved: SavedProject,
  clock: number,
  emit: Emit,
): (value: string) => NodeTest {
  let contractsChecked = false;
  return (typed) => {
    const value = oneOf("state selector", typed, VALUES);
    if (value === "new" || value === "old") return (node) => saved.nodes.has(node.unique_id) === (value === "old");
    if (value === "modified.macros") return usesChangedMacro(project, saved);
    if (!contractsChecked && /(modified|contract)$/.test(value)) {
      contractsChecked = true;
      checkContracts(project, saved.nodes, clock, emit);
    }
    if (/(modified|body)$/.test(value)) warnOfLargeSeeds(project, saved, emit);
    if (value !== "modified" && value !== "unmodified") {
      return (node) => differs(ASPECTS[value], node, saved.nodes.get(node.unique_id));
    }
    const macros = usesChangedMacro(project, saved);
    const aspects = [...Object.values(ASPECTS), description];
    return (node) => {
      const entry = saved.nodes.get(node.unique_id);
      return (macros(node) || aspects.some((aspect) => differs(aspect, node, entry))) === (value === "modified");
    };
  };
}

export function compareWithRecords(differences: Differences, typed: string): NodeTest {
  const value = oneOf("state selector", typed, VALUES);
  return ({ unique_id: id }) => {
    const found = differences.get(id) ?? [];
    if (value === "modified" || value === "unmodified") return found.length > 0 === (value === "modified");
    if (value === "new" || value === "old") return found.includes("new") === (value === "new");
    return found.some((difference) => value === `modified.${difference}`);
  };
}
