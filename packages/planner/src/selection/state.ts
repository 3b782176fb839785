// `state:` against a saved manifest, or against another target's fingerprints.
import {
  type Emit,
  type JsonObject,
  type Node,
  nodeFault,
  type Project,
  reachable,
  stringList,
  throwAll,
} from "@whorl/core";
import type { Differences } from "../fingerprint/modified.ts";
import { checkContracts } from "./breaking-changes.ts";
import type { NodeTest } from "./by-name.ts";
import {
  body,
  configs,
  contract,
  description,
  differs,
  objectAt,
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

/** The macros that `isChanged` holds for, and those that call one. `calls` gives the ids that a macro calls. */
function withCallers<T>(
  macros: Iterable<[string, T]>,
  isChanged: (id: string, macro: T) => boolean,
  calls: (macro: T) => readonly string[],
): Set<string> {
  const callers = new Map<string, string[]>();
  const changed: string[] = [];
  for (const [id, macro] of macros) {
    if (isChanged(id, macro)) changed.push(id);
    for (const called of calls(macro)) callers.get(called)?.push(id) ?? callers.set(called, [id]);
  }
  return new Set([...changed, ...reachable(callers, changed)]);
}

function savedCalls(entry: JsonObject | undefined): string[] {
  return stringList(objectAt(entry ?? {}, "depends_on").macros);
}

/** A node that calls an edited macro, or that called one which is gone. dbt's own macros never count as changed. */
function usesChangedMacro(project: Project, saved: SavedProject): NodeTest {
  const edited = withCallers(
    project.macros,
    (id, macro) => plainText(macro.macro_sql) !== plainText(saved.macros.get(id)?.macro_sql),
    (macro) => macro.depends_on.macros,
  );
  const builtIn = ["macro.dbt.", `macro.dbt_${project.target.type}.`];
  const deleted = withCallers(
    [...saved.macros].filter(([id]) => !builtIn.some((start) => id.startsWith(start))),
    (id) => !project.macros.has(id),
    savedCalls,
  );
  const calledDeleted = (node: Node): boolean =>
    savedCalls(saved.nodes.get(node.unique_id)).some((id) => deleted.has(id));
  // As in dbt, this fails a command that would run no audit too.
  const orphans = [...project.nodes.values()].filter(
    (node) => node.resource_type === "test" && node.whorl.fault && calledDeleted(node),
  );
  throwAll(
    orphans.map((node) =>
      nodeFault(node, "DELETED_TEST", `${node.name} uses a generic test that has been deleted`, "Remove it here too."),
    ),
  );
  return (node) => node.depends_on.macros.some((id) => edited.has(id)) || calledDeleted(node);
}

function warnOfLargeSeeds(project: Project, saved: SavedProject, emit: Emit): void {
  for (const [id, node] of project.nodes) {
    const old = saved.nodes.get(id);
    if (node.resource_type !== "seed" || node.checksum.name !== "path" || !old) continue;
    const wasLarge = objectAt(old, "checksum").name === "path";
    const [name, effect] = !wasLarge
      ? ["SeedIncreased", `cannot tell from now on whether ${node.name}, which has grown past that, is edited`]
      : differs(body, node, old)
        ? ["SeedExceedsLimitAndPathChanged", `takes ${node.name}, which has moved, for edited`]
        : ["SeedExceedsLimitSamePath", `cannot tell whether ${node.name} was edited`];
    const text = `A manifest knows a seed over --maximum-seed-size-mib (1 MiB by default) only by its path, so state:modified ${effect}.`;
    const data = { package_name: node.package_name, name: node.name };
    emit({ kind: "warning", name, text, place: { file: node.whorl.file }, data });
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
