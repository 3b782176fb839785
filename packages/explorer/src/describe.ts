// Turns a project, and what is known of its tables and runs, into the page's data.
import { labelOf, type Macro, type Node } from "@whorl/core";
import { columnKey, describeColumns } from "./columns.ts";
import { factsOf, folderOf, kindOf } from "./facts.ts";
import { lastBuild, lastDecisions } from "./history.ts";
import { embedImages } from "./images.ts";
import type { SiteInput } from "./input.ts";
import type { DocsEntry, DocsSite, NodeState } from "./site.ts";

const IN_PLACE: readonly NodeState[] = ["built", "unchanged", "none", "warned"];

function subjectsOf(node: Node): readonly string[] | undefined {
  if (node.resource_type === "unit_test") return node.depends_on.nodes;
  if (node.resource_type !== "test") return undefined;
  return node.whorl.subject ? [node.whorl.subject] : node.depends_on.nodes;
}

/** A node that is in place takes on the worst state of its checks. */
function withCheckStates(entries: readonly DocsEntry[]): DocsEntry[] {
  const marked = [...entries];
  for (const { checks, state } of entries) {
    if (state !== "failed" && state !== "warned") continue;
    for (const at of checks?.entries ?? []) {
      const subject = marked[at];
      if (!subject || !IN_PLACE.includes(subject.state)) continue;
      marked[at] = { ...subject, state: state === "failed" ? "failing" : "warned" };
    }
  }
  return marked;
}

function macroEntry(macro: Macro): DocsEntry {
  return {
    id: macro.unique_id,
    name: macro.name,
    type: "macro",
    kind: "macro",
    file: macro.whorl.file,
    tags: [],
    facts: [],
    parents: [],
    columns: [],
    state: "none",
    folder: folderOf(macro, macro.package_name),
    description: macro.description ?? "",
    code: macro.macro_sql,
  };
}

export function describeSite(input: SiteInput): DocsSite {
  const { project, runs, mask } = input;
  const nodes = [...project.nodes.values()];
  const positions = new Map(nodes.map(({ unique_id }, at) => [unique_id, at]));
  const positionsOf = (ids: readonly string[]): number[] => [...new Set(ids)].flatMap((id) => positions.get(id) ?? []);
  const columns = describeColumns(nodes, input);
  const decisions = lastDecisions(runs);

  function nodeEntry(node: Node, at: number): DocsEntry {
    const id = node.unique_id;
    const { compiled, failure } = input.compiled.get(id) ?? {};
    const subjects = subjectsOf(node);
    const column = node.resource_type === "test" && node.column_name ? columnKey(node.column_name) : undefined;
    const checked = columns[positions.get(subjects?.[0] ?? "") ?? -1]?.find(({ name }) => columnKey(name) === column);
    const fault = failure?.message ?? node.whorl.fault;
    return {
      id,
      name: labelOf(node),
      type: node.resource_type,
      kind: kindOf(node),
      file: node.whorl.file,
      folder: folderOf(node, project.name),
      description: node.description || mask(input.tables.get(id)?.comment ?? ""),
      tags: node.tags,
      facts: factsOf(node),
      parents: positionsOf(node.depends_on.nodes),
      columns: columns[at] ?? [],
      // A generic audit's own code is one call, which says less than its name.
      code: "raw_code" in node && !("test_metadata" in node && node.test_metadata) ? node.raw_code : undefined,
      compiled: compiled && mask(compiled),
      fault: fault && mask(fault),
      state: "none",
      ...decisions.get(id),
      checks: subjects && { entries: positionsOf(subjects), column: checked?.name },
    };
  }

  const macros = [...project.macros.values()].filter(({ package_name }) => package_name === project.name);
  const entries = [...withCheckStates(nodes.map(nodeEntry)), ...macros.map(macroEntry)];
  const overview = String(project.docs[`doc.${project.name}.__overview__`]?.block_contents ?? "");
  const descriptions = entries.flatMap((entry) => [entry, ...entry.columns].flatMap((each) => each.description ?? []));
  return {
    project: project.name,
    target: project.target.name,
    engine: project.target.type,
    generatedAt: Date.now(),
    overview,
    images: embedImages(project.dir, [overview, ...descriptions]),
    entries,
    build: lastBuild(project, runs, positions),
  };
}
