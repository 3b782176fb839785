// The selected nodes, each with its relation here and in another target: what `diff` and `clone` work on.
import { type DataNode, formerNames, type Relation, type ResourceType, relationOf, WhorlError } from "@whorl/core";
import { StateReader } from "@whorl/state";
import { FormerTables, isBuilt, type OtherTarget } from "@whorl/survey";
import type { Workspace } from "../workspace.ts";

export const STORED_TYPES: readonly ResourceType[] = ["source", "seed", "model", "snapshot"];

export interface Counterpart {
  readonly node: DataNode;
  readonly here: Relation;
  /** Undefined where the other target does not build the node. */
  readonly there: Relation | undefined;
  /** Whether the other target has `here` too. */
  readonly isShared: boolean;
}

/** Where the other target has not had a node's rename yet, its former table stands for it. */
async function withFormerTables(ws: Workspace, other: OtherTarget): Promise<ReadonlyMap<string, Relation>> {
  const renamed = [...ws.project.nodes.values()].filter(isBuilt).filter((node) => formerNames(node).length > 0);
  if (renamed.length === 0) return other.relations;
  const engine = await ws.engine();
  const scope = {
    context: { engine, project: ws.project },
    state: new StateReader({ engine, invocation: ws.invocation }),
  };
  const relations = new Map(other.relations);
  await ws.warehouse.withSession(async (session) => {
    const tables = new FormerTables(scope, session, other);
    for (const node of renamed) {
      const own = relations.get(node.unique_id);
      const former = own && (await session.find(own)) ? undefined : await tables.find(node);
      if (former && !former.refusal) relations.set(node.unique_id, former.table);
    }
  });
  return relations;
}

/** Refuses a target of which this connection sees nothing, since every node would then look new. */
export async function counterparts(
  ws: Workspace,
  selected: ReadonlySet<string>,
  other: OtherTarget,
): Promise<Counterpart[]> {
  const [{ name }, relations] = [other, await withFormerTables(ws, other)];
  const engine = await ws.engine();
  const { key } = engine.dialect;
  const taken = new Set([...relations.values()].map(key));
  const pairOf = (node: DataNode): Counterpart => {
    const [here, there] = [relationOf(node), relations.get(node.unique_id)];
    return { node, here, there, isShared: taken.has(key(here)) };
  };
  const all = [...ws.project.nodes.values()].filter(isBuilt).map(pairOf);
  const theirs = all.flatMap(({ there, isShared }) => (there && !isShared ? [there] : []));
  const exists = await ws.warehouse.existing(theirs);
  if (all.length > 0 && !theirs.some(exists)) {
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
