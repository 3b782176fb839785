// Finds the selected nodes that are clean, so that only the others are scheduled.
import {
  graphOf,
  isCheck,
  isDataNode,
  type Node,
  type NodeResult,
  nodesIn,
  type ResultEntry,
  reachable,
  resultOf,
  topologicalOrder,
  unlessRefused,
} from "@whorl/core";
import { isBuilt, type SurveyOptions } from "@whorl/survey";
import { cleanEntry } from "../lifecycle/clean-entry.ts";
import type { Request } from "../request.ts";
import type { Worker } from "../worker.ts";
import type { Gating } from "./layout.ts";
import { mayWriteElsewhere, viewsOver } from "./side-effects.ts";

/** The results of the clean nodes, by id, parents first. */
export type CleanNodes = ReadonlyMap<string, ResultEntry>;

/** A source that is not loaded, or an ephemeral model. It has no result, and is dirty only by its parents. */
function isPassedOver(node: Node): boolean {
  return isDataNode(node) && !isBuilt(node);
}

/** A clean node has only clean ancestors. The others stay pending. */
async function cleanInOrder(worker: Worker, options: SurveyOptions): Promise<CleanNodes> {
  const { project, selected, signal } = worker.request;
  const { relationIndex } = worker.survey;
  const [clean, dirty] = [new Map<string, ResultEntry>(), new Set<string>()];
  for (const node of nodesIn(project, topologicalOrder(graphOf(project.nodes)))) {
    const id = node.unique_id;
    if (signal.aborted || node.depends_on.nodes.some((parent) => dirty.has(parent))) dirty.add(id);
    if (!dirty.has(id) && selected.has(id) && !isPassedOver(node)) {
      // The node meets an error again in its turn, and reports it.
      const entry = await unlessRefused(cleanEntry(worker, node, options));
      if (entry) clean.set(id, entry);
      else dirty.add(id);
    }
    if (!dirty.has(id)) relationIndex.finish(id);
  }
  return clean;
}

/** Gives none where a dirty node could change what a clean one reads. */
export async function findClean(worker: Worker, options: SurveyOptions): Promise<CleanNodes> {
  const { request, survey } = worker;
  await survey.writes.notice(options.session);
  await survey.lookAhead(nodesIn(request.project, request.selected), options.session);
  if (await mayWriteElsewhere(request, survey, options)) return new Map();
  const clean = await cleanInOrder(worker, options);
  const views = await viewsOver(request, survey, options, dirtyNodes(request, clean));
  if (views.length === 0) return clean;
  survey.versions.forget(views);
  for (const id of request.selected) survey.relationIndex.expect(id);
  return new Map();
}

/** The selected nodes that are not clean. */
export function dirtyNodes({ project, selected }: Request, clean: CleanNodes): Node[] {
  return nodesIn(
    project,
    [...selected].filter((id) => !clean.has(id)),
  ).filter((node) => !isPassedOver(node));
}

/** The ids that a check or a pointer is about: the node that it is declared on, or else all that it reads. None for any other node. */
function checkedBy(node: Node): readonly string[] {
  if (node.resource_type === "test" && node.whorl.subject) return [node.whorl.subject];
  return isCheck(node) || node.whorl.pointsAt ? node.depends_on.nodes : [];
}

/** The ids of the dirty nodes, and of the clean ones that a dirty check is about, or would block if it failed. */
export function scheduledWith({ project, selected }: Request, dirty: readonly Node[], { shown }: Gating): Set<string> {
  const held = dirty.flatMap(checkedBy).flatMap((id) => [id, ...(shown.get(id) ?? [])]);
  const roots = new Set([...dirty.map((node) => node.unique_id), ...held]);
  const below = reachable(graphOf(project.nodes).children, roots);
  return new Set([...selected].filter((id) => roots.has(id) || below.has(id)));
}

interface Line {
  readonly position: number;
  readonly result: NodeResult;
  readonly checks: NodeResult[];
}

/** The report's lines for these results, which come parents first. A check goes under its node, or the last that it reads. */
export function linesOf(entries: readonly ResultEntry[]): Line[] {
  const lines = new Map<string, Line>();
  for (const entry of entries) {
    const { node } = entry;
    if (node.whorl.pointsAt) continue;
    const result = resultOf(entry, 1);
    let under: Line | undefined;
    for (const id of checkedBy(node)) {
      const line = lines.get(id);
      if (line && line.position > (under?.position ?? -1)) under = line;
    }
    if (under) under.checks.push(result);
    else lines.set(node.unique_id, { position: lines.size, result, checks: [] });
  }
  return [...lines.values()];
}
