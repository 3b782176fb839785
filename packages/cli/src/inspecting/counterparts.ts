// The selected nodes, each with its relation here and in another target: what `diff` and `clone` work on.
import { type DataNode, type Relation, relationOf, WhorlError } from "@whorl/core";
import { isBuilt } from "@whorl/survey";
import { existing } from "../workspace/defer-to-state.ts";
import type { Workspace } from "../workspace/index.ts";

export interface Counterpart {
  readonly node: DataNode;
  readonly here: Relation;
  /** Undefined where the other target does not build the node. */
  readonly there: Relation | undefined;
  /** Whether the other target has `here` too. */
  readonly isShared: boolean;
}

export interface Elsewhere {
  /** For messages. */
  readonly name: string;
  /** By unique id. */
  readonly relations: ReadonlyMap<string, Relation>;
}

export function otherTarget(ws: Workspace, name: string): Elsewhere {
  const built = [...ws.otherTarget(name).project.nodes.values()].filter(isBuilt);
  return { name, relations: new Map(built.map((node) => [node.unique_id, relationOf(node)])) };
}

/** Refuses a target of which this connection sees nothing, since every node would pass for one that it lacks. */
export async function counterparts(
  ws: Workspace,
  { name, relations }: Elsewhere,
  selected: ReadonlySet<string> = ws.select({ types: ["source", "seed", "model", "snapshot"] }),
): Promise<Counterpart[]> {
  const engine = await ws.engine();
  const { key } = engine.dialect;
  const taken = new Set([...relations.values()].map(key));
  const pairOf = (node: DataNode): Counterpart => {
    const [here, there] = [relationOf(node), relations.get(node.unique_id)];
    return { node, here, there, isShared: taken.has(key(here)) };
  };
  const all = [...ws.project.nodes.values()].filter(isBuilt).map(pairOf);
  const theirs = all.flatMap(({ there, isShared }) => (there && !isShared ? [there] : []));
  const present = await existing(theirs, engine);
  if (all.length > 0 && !theirs.some((relation) => present.has(key(relation)))) {
    const what = theirs[0]
      ? `sees none of the relations of '${name}', such as ${engine.dialect.name(theirs[0])}`
      : `cannot tell '${name}' from '${ws.project.target.name}': both give every node the same name`;
    throw new WhorlError("TARGET_UNSEEN", `This connection ${what}.`, {
      hint: `'${name}' is read over the active target's connection. Build it, and give it a schema of its own in the same warehouse, or attach its file.`,
    });
  }
  return all
    .filter(({ node }) => selected.has(node.unique_id))
    .sort((a, b) => (a.node.unique_id < b.node.unique_id ? -1 : 1));
}
