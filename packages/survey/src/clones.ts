// The record of a relation that `clone` has made. No definition matches it, so the node's next build runs.
import { builderOf, type DataNode, type RelationKind, relationOf } from "@whorl/core";
import type { Session } from "@whorl/warehouse";
import type { SurveyContext } from "./context.ts";
import type { Ledger } from "./ledger.ts";

export interface Clone {
  readonly node: DataNode;
  readonly kind: RelationKind;
  /** The name of the target that it came from. */
  readonly origin: string;
  /** The data version of its rows, where they have no checksum. */
  readonly id: string;
}

/** Call it in the transaction that made the relation. */
export async function recordClone(
  { project }: Pick<SurveyContext, "project">,
  ledger: Ledger,
  session: Session,
  { node, kind, origin, id }: Clone,
): Promise<void> {
  const relation = relationOf(node);
  await ledger.refresh(session, [relation]);
  const seal = await session.seal(relation, kind, { checksum: kind !== "view", commented: false });
  const { row } = ledger.draft(relation, {
    ...{
      node: node.unique_id,
      builder: builderOf(project, ledger.record(relation)?.builder),
      kind,
      ...seal,
      dataVersion: seal.checksum ?? id,
    },
    ...{ definition: "clone", clonedFrom: origin, parts: {}, origins: { code: "" }, inputs: {} },
  });
  await ledger.store.append(session, [row]);
}
