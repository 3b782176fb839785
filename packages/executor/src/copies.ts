// The record of a relation that no node's lifecycle made: a clone, or an audit's stored failures. No definition matches it.
import {
  type AuditNode,
  builderOf,
  type DataNode,
  historyOf,
  type Project,
  type RelationKind,
  relationOf,
} from "@whorl/core";
import type { StateCache } from "@whorl/state";
import type { Session } from "@whorl/warehouse";

export interface Copy {
  readonly node: DataNode | AuditNode;
  readonly kind: RelationKind;
  /** For a clone, the name of the target that it came from. */
  readonly clonedFrom?: string;
  /** The data version of its rows, where they have no checksum. */
  readonly id: string;
}

/** Call it under the relation's lock, and in the transaction that made it, if there is one. */
export async function recordCopy(
  project: Project,
  state: StateCache,
  session: Session,
  { node, kind, clonedFrom, id }: Copy,
): Promise<void> {
  const relation = relationOf(node);
  await state.refresh(session, [relation]);
  const seal = await session.seal(relation, kind, { checksum: kind !== "view", commented: false });
  const { row } = state.draft(relation, {
    ...seal,
    node: node.unique_id,
    builder: builderOf(project, state.record(relation)?.builder),
    kind,
    clonedFrom,
    rebuildable: historyOf(node) === undefined,
    definition: "copy",
    dataVersion: seal.checksum ?? id,
    parts: {},
    origins: { code: "" },
    inputs: {},
  });
  await state.store.append(session, [row]);
}
