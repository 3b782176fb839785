// Turns a project, and what is known of its tables and runs, into the page's data.
import {
  firstLineOf,
  labelOf,
  type Node,
  type Place,
  type StandingResult,
  sourceLineAt,
  standingResults,
  subjectsOf,
  writtenCode,
} from "@whorl/core";
import { columnKey, describeColumns } from "./columns.ts";
import { decisionOf, faultOf, hasMistake, positionsOf, type SiteContext } from "./decisions.ts";
import { factsOf, folderOf, kindOf, ownerTextOf } from "./facts.ts";
import { embedImages } from "./images.ts";
import type { SiteInput } from "./input.ts";
import { lastBuild } from "./last-build.ts";
import { withoutLiftedBlocks } from "./lifted-blocks.ts";
import { macroEntry } from "./macros.ts";
import type { DocsEntry, DocsSite, NodeState } from "./site.ts";
import { describeWrites, withLaterWrite } from "./writes.ts";

/** The states of a node that is in place, the worst last. */
const IN_PLACE: readonly NodeState[] = ["none", "unchanged", "built", "passed", "warned", "waived", "failing"];
const TAKEN_ON: Readonly<Partial<Record<NodeState, NodeState>>> = {
  failed: "failing",
  waived: "waived",
  warned: "warned",
};

/** A node that is in place takes on the worst state of its checks. */
function withCheckStates(entries: readonly DocsEntry[]): DocsEntry[] {
  const marked = [...entries];
  for (const { checks, state } of entries) {
    const taken = TAKEN_ON[state];
    if (!taken) continue;
    for (const at of checks?.entries ?? []) {
      const subject = marked[at];
      const rank = subject ? IN_PLACE.indexOf(subject.state) : -1;
      if (subject && rank >= 0 && rank < IN_PLACE.indexOf(taken)) marked[at] = { ...subject, state: taken };
    }
  }
  return marked;
}

/** By the unique id of each node or macro that holds a mistake: its line. One that has been edited since is not marked. */
function faultLines(
  context: SiteContext,
  { compiled }: SiteInput,
  standing: Iterable<StandingResult>,
): Map<string, number> {
  const places: (Place | undefined)[] = [];
  for (const { result } of standing)
    if (hasMistake(result) && !faultOf(context, result).isEdited) places.push(result.place);
  for (const { failure } of compiled.values()) if (failure) places.push(failure.place);
  const lines = places.flatMap((place) => sourceLineAt(context.project, place) ?? []);
  return new Map(lines.map(({ owner, line }) => [owner, line]));
}

/** A failure of the last command that reached it says more than that it does not compile. */
function withCompileFault(entry: DocsEntry, node: Node, context: SiteContext, { compiled }: SiteInput): DocsEntry {
  const { failure } = compiled.get(node.unique_id) ?? {};
  const fault = failure?.message ?? node.whorl.fault;
  if (fault === undefined) return entry;
  const { place = { file: node.whorl.file }, hint } = failure ?? {};
  return {
    ...entry,
    state: entry.state === "failed" || entry.state === "withheld" ? entry.state : "uncompiled",
    fault: context.mask(fault),
    faultDetails: faultOf(context, { place, hint, sourceLine: sourceLineAt(context.project, place)?.text }),
  };
}

export function describeSite(input: SiteInput): DocsSite {
  const { project, runs, mask } = input;
  const nodes = [...project.nodes.values()];
  const macros = [...project.macros.values()].filter(({ package_name }) => package_name === project.name);
  const positions = new Map([...nodes, ...macros].map(({ unique_id }, at) => [unique_id, at]));
  const context: SiteContext = { project, mask, positions };
  const columns = describeColumns(nodes, input);
  const standing = withoutLiftedBlocks(project, standingResults(runs));
  const writes = input.history && describeWrites(context, input.history);
  const lines = faultLines(context, input, standing.values());

  function nodeEntry(node: Node, at: number): DocsEntry {
    const id = node.unique_id;
    const { compiled } = input.compiled.get(id) ?? {};
    const subjects = subjectsOf(node);
    const column = node.resource_type === "test" && node.column_name ? columnKey(node.column_name) : undefined;
    const checked = columns[positions.get(subjects?.[0] ?? "") ?? -1]?.find(({ name }) => columnKey(name) === column);
    const last = standing.get(id);
    const recorded = last && last.result.status !== "no-op" ? decisionOf(context, last) : undefined;
    const decision = recorded && writes ? withLaterWrite(context, writes, node, recorded) : recorded;
    const entry: DocsEntry = {
      id,
      name: labelOf(node),
      type: node.resource_type,
      kind: kindOf(node),
      file: node.whorl.file,
      folder: folderOf(node, project.name),
      description: node.description || mask(input.tables.get(id)?.comment ?? ""),
      tags: node.tags,
      facts: factsOf(node),
      owner: ownerTextOf(node),
      parents: positionsOf(context, node.depends_on.nodes),
      columns: columns[at] ?? [],
      code: writtenCode(node),
      firstLine: firstLineOf(node),
      compiled: compiled && mask(compiled),
      faultLine: lines.get(id),
      state: decision?.state ?? "none",
      decision,
      writes: writes?.byNode.get(id),
      checks: subjects && { entries: positionsOf(context, subjects), column: checked?.name },
    };
    return withCompileFault(entry, node, context, input);
  }

  const entries = [
    ...withCheckStates(nodes.map(nodeEntry)),
    ...macros.map((macro): DocsEntry => ({ ...macroEntry(macro), faultLine: lines.get(macro.unique_id) })),
  ];
  const overview = String(project.docs[`doc.${project.name}.__overview__`]?.block_contents ?? "");
  const described = entries.flatMap((entry) => [entry, ...entry.columns, ...(entry.arguments ?? [])]);
  return {
    project: project.name,
    target: project.target.name,
    engine: project.target.type,
    generatedAt: Date.now(),
    overview,
    images: embedImages(project.dir, [overview, ...described.flatMap((each) => each.description ?? [])]),
    entries,
    build: lastBuild(context, runs, (result) => standing.get(result.id)?.result === result),
    history: writes?.history,
  };
}
