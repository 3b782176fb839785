// Keeps an audit's failing rows in the warehouse, as a table or a view.
import { type RelationKind, relationOf, WhorlError } from "@whorl/core";
import { type CheckContext, placeOf } from "../check.ts";
import { type Audit, failingRows } from "./audit.ts";

/** Replaces what the last run stored. Call it outside a transaction, once the schema exists. */
export async function storeFailures(
  audit: Audit,
  { session, dialect }: CheckContext,
  record: (kind: RelationKind) => Promise<void>,
): Promise<void> {
  const { node } = audit;
  const kind = node.config.store_failures_as ?? "table";
  if (kind !== "table" && kind !== "view") {
    throw new WhorlError("BAD_CONFIG", `store_failures_as cannot be '${kind}'`, {
      place: placeOf(node),
      hint: "Use table, view or ephemeral.",
    });
  }
  const relation = relationOf(node);
  if (audit.header) await session.run(audit.header);
  const unlock = await session.lock([relation]);
  try {
    const existing = await session.find(relation);
    await session.create(relation, { kind, sql: failingRows(audit, dialect) }, existing?.kind);
    await record(kind);
  } finally {
    await unlock();
  }
}
