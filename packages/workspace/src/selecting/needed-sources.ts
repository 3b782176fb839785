// The managed sources that a selection reads, which `build` and `load` load with it.
import { isEphemeral, isManagedSource, type Node, subjectsOf } from "@whorl/core";
import type { Workspace } from "../workspace.ts";
import { select } from "./select.ts";

export function loadsSources({ invocation, project }: Workspace): boolean {
  const { command, load, reload, deferSourcesTo } = invocation;
  if (deferSourcesTo !== undefined) return false;
  return load ?? (command === "load" || reload || project.flags.auto_load_sources !== false);
}

/** Looks through nodes that show new rows without being built: ephemeral models, and views that are not deferred. */
function sourcesReadBy(ws: Workspace, selected: ReadonlySet<string>): Node[] {
  const { invocation } = ws;
  const passesRowsOn = (node: Node): boolean =>
    invocation.command === "load" ||
    isEphemeral(node) ||
    (node.config.materialized === "view" && invocation.deferTo === undefined && !invocation.favorState);
  // An audit that came along with one of its other parents is no reason to load the node that it is declared on.
  const needsRows = (node: Node): boolean => {
    if (node.resource_type !== "test") return node.resource_type !== "unit_test" && node.resource_type !== "exposure";
    const { subject } = node.whorl;
    return subject === undefined ? invocation.command !== "load" : invocation.audits && selected.has(subject);
  };
  const readers = new Set(ws.nodes(selected));
  for (const reader of readers) {
    if (!needsRows(reader)) continue;
    for (const parent of ws.nodes(reader.depends_on.nodes)) {
      if (isManagedSource(parent) || passesRowsOn(parent)) readers.add(parent);
    }
  }
  return [...readers].filter(isManagedSource);
}

/** Adds them, and their own audits, as far as `--exclude` and the flags on resource types allow. */
export async function withNeededSources(ws: Workspace, selected: ReadonlySet<string>): Promise<ReadonlySet<string>> {
  const { nodes } = ws.project;
  if (![...nodes.values()].some(isManagedSource)) return selected;
  const added = new Set(sourcesReadBy(ws, selected).flatMap(({ unique_id: id }) => (selected.has(id) ? [] : id)));
  if (added.size === 0) return selected;
  const isWanted = (id: string): boolean => {
    const node = nodes.get(id);
    return added.has(node?.resource_type === "test" ? (node.whorl.subject ?? "") : id);
  };
  const allowed = await select(ws, { types: ["source", "test"], instead: ["source:*"] });
  const more = [...allowed].filter((id) => isWanted(id) && !selected.has(id));
  // An audit of one source may read another.
  return more.length === 0 ? selected : withNeededSources(ws, new Set([...selected, ...more]));
}

/** For `load`: the sources, and those of their audits that read only sources. */
export function loadsAmong(ws: Workspace, nodes: readonly Node[]): Node[] {
  const isSource = (node: Node): boolean => node.resource_type === "source";
  const sources = new Set(nodes.filter(isSource).map((node) => node.unique_id));
  const auditsOne = (node: Node): boolean =>
    node.resource_type === "test" &&
    ws.nodes(node.depends_on.nodes).every(isSource) &&
    (subjectsOf(node) ?? []).some((id) => sources.has(id));
  return nodes.filter((node) => isSource(node) || auditsOne(node));
}
