// Gives a target another's relation: as a copy of its rows, or as a view that links to it.
import type { Relation, RelationKind } from "@whorl/core";
import type { Dialect } from "@whorl/dialects";
import type { Session } from "@whorl/warehouse";

export interface Cloning {
  readonly from: Relation;
  readonly to: Relation;
  /** Whether a table is linked too. A view always is. */
  readonly link: boolean;
  /** Whether what already has the name is replaced. */
  readonly replace: boolean;
  /** Called in the clone's transaction, to dress it and record it. */
  readonly finish: (kind: RelationKind) => Promise<void>;
}

export type Cloned = "copied" | "linked" | "present" | "absent";

/** The schema of `to` must exist. A failure leaves what was there. */
export async function cloneRelation(session: Session, dialect: Dialect, cloning: Cloning): Promise<Cloned> {
  const { from, to, link, replace, finish } = cloning;
  const original = await session.find(from);
  if (!original) return "absent";
  const unlock = await session.lock([to]);
  try {
    const existing = await session.find(to);
    if (existing && !replace) return "present";
    const kind = link || original.kind === "view" ? "view" : "table";
    await session.begin();
    await session.create(to, { kind, sql: `select * from ${dialect.name(from)}` }, existing?.kind);
    await finish(kind);
    await session.commit();
    return kind === "view" ? "linked" : "copied";
  } finally {
    await session.rollback();
    await unlock();
  }
}
