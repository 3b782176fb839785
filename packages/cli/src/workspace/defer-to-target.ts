// `--defer-to` and `--defer-sources-to`: which refs read another target's relations, over this target's connection.
import {
  type DataNode,
  isDataNode,
  isEphemeral,
  isManagedSource,
  labelOf,
  type Node,
  type Project,
  type Relation,
  relationOf,
  throwAll,
  WhorlError,
} from "@whorl/core";
import type { Engine } from "@whorl/warehouse";
import { existing } from "./defer-to-state.ts";

export interface TargetDeferral {
  readonly project: Project;
  /** The same project, as the other target has it. */
  readonly other: Project;
  /** These always resolve to this target. */
  readonly selected: ReadonlySet<string>;
  readonly engine: Engine;
  /** Whether it is the managed sources that are deferred, or the rest. */
  readonly sources: boolean;
}

function isDeferrable(node: Node | undefined, sources: boolean): node is DataNode {
  if (!node || !isDataNode(node) || isEphemeral(node)) return false;
  return sources ? isManagedSource(node) : node.resource_type !== "source";
}

/** What the selected nodes ref, through ephemeral models. A unit test reads fixtures instead. */
function readBy({ nodes }: Project, selected: ReadonlySet<string>): Set<string> {
  const read = new Set<string>();
  const readers: Node[] = [...selected]
    .flatMap((id) => nodes.get(id) ?? [])
    .filter((node) => node.resource_type !== "unit_test");
  for (const reader of readers) {
    for (const id of reader.depends_on.nodes) {
      const parent = nodes.get(id);
      if (parent && isEphemeral(parent) && !read.has(id)) readers.push(parent);
      read.add(id);
    }
  }
  return read;
}

function refusedWrites({ project, other, selected, engine: { dialect }, sources }: TargetDeferral): WhorlError[] {
  const theirs = new Set(
    [...other.nodes.values()].flatMap((node) => (isDeferrable(node, sources) ? dialect.key(relationOf(node)) : [])),
  );
  return [...selected].flatMap((id) => {
    const node = project.nodes.get(id);
    if (!isDeferrable(node, sources) || !theirs.has(dialect.key(relationOf(node)))) return [];
    return new WhorlError(
      "DEFERRED_WRITE",
      `${labelOf(node)} would write ${dialect.name(relationOf(node))}, which belongs to the target '${other.target.name}' too.`,
      {
        place: node.whorl,
        hint: "Nothing is written to a target that is deferred to. Give the node a schema that follows the target, or --exclude it.",
      },
    );
  });
}

/** Throws, naming them all, when the selection reads relations that are not there. `writes` says that it is to be built. */
export async function deferToTarget(deferral: TargetDeferral, writes: boolean): Promise<Map<string, Relation>> {
  const { project, other, selected, engine, sources } = deferral;
  const target = other.target.name;
  const deferred = new Map<string, Relation>();
  for (const [id, node] of project.nodes) {
    const theirs = other.nodes.get(id);
    if (!selected.has(id) && isDeferrable(node, sources) && isDeferrable(theirs, sources))
      deferred.set(id, relationOf(theirs));
  }
  const needed = [...readBy(project, selected)]
    .flatMap((id) => project.nodes.get(id) ?? [])
    .filter((node) => !selected.has(node.unique_id) && isDeferrable(node, sources));
  const present = await existing(
    needed.flatMap((node) => deferred.get(node.unique_id) ?? []),
    engine,
  );
  const missing = needed.flatMap((node) => {
    const relation = deferred.get(node.unique_id);
    if (relation && present.has(engine.dialect.key(relation))) return [];
    const what = relation
      ? `this connection sees no ${engine.dialect.name(relation)}`
      : "that target does not build it";
    return new WhorlError("MISSING_DEFERRED", `${labelOf(node)} is deferred to '${target}', but ${what}.`, {
      place: { file: node.whorl.file },
      hint: `Select it to build it here, build it in '${target}', or give this connection access to that namespace.`,
    });
  });
  throwAll([...(writes ? refusedWrites(deferral) : []), ...missing]);
  return deferred;
}
