// Gives a target another's relation: as a copy of its rows, or as a view that links to it.
import { type DataNode, type Relation, type RelationKind, relationOf, WhorlError } from "@whorl/core";
import type { Dialect } from "@whorl/dialects";
import { inspectQuery } from "@whorl/sql";
import type { Session } from "@whorl/warehouse";
import { allowsFullRefresh, historyIn, type Records } from "./history.ts";

export interface Cloning {
  /** Its own relation is the one that is written. */
  readonly node: DataNode;
  readonly from: Relation;
  /** The name of the target that `from` belongs to. */
  readonly source: string;
  /** Whether a table is linked too. A view always is. */
  readonly link: boolean;
  /** Whether what already has the name is replaced. */
  readonly replace: boolean;
  /** Whether the user has named the node, so that even its history is replaced. */
  readonly isNamed: boolean;
  readonly records: Records;
  /** Makes the relation from this query, and records it. */
  readonly publish: (kind: "table" | "view", sql: string) => Promise<void>;
}

/** `history` is a table that was kept because nothing could give its rows back. */
export type Cloned = "copied" | "linked" | "present" | "history" | "absent";

/** `--full-refresh` gives up what it would in a build. A copy that is still as it came from the same target holds nothing of its own. */
async function holdsHistory(
  session: Session,
  { node, source, records }: Cloning,
  kind: RelationKind,
): Promise<boolean> {
  const record = records.record(relationOf(node));
  if (allowsFullRefresh(node) && (record?.node ?? node.unique_id) === node.unique_id) return false;
  const isAltered = (await records.relationStatus(session, relationOf(node))) === "altered";
  if (record?.clonedFrom === source && !isAltered) return false;
  return historyIn({ kind, record, isAltered, node, isClaimed: true }) !== undefined;
}

/** Whether `view` reads `relation`, itself or through other views. */
async function reads(session: Session, dialect: Dialect, view: Relation, relation: Relation): Promise<boolean> {
  const ambient = await session.ambient();
  const reached = new Map([[dialect.key(view), view]]);
  for (const each of reached.values()) {
    if ((await session.find(each))?.kind !== "view") continue;
    const { tables } = inspectQuery(await session.viewDefinition(each), dialect.syntax);
    for (const read of tables.flatMap((name) => session.candidates(name, ambient, each)))
      reached.set(dialect.key(read), read);
    if (reached.has(dialect.key(relation))) return true;
  }
  return false;
}

/** The schema of the node's relation must exist. A failure leaves what was there. */
export async function cloneRelation(session: Session, dialect: Dialect, cloning: Cloning): Promise<Cloned> {
  const { node, from, link, replace, isNamed, publish } = cloning;
  const to = relationOf(node);
  const original = await session.find(from);
  if (!original) return "absent";
  const unlock = await session.lock([to]);
  try {
    const existing = await session.find(to);
    if (existing && !replace) return "present";
    if (existing && !isNamed && (await holdsHistory(session, cloning, existing.kind))) return "history";
    if (existing && original.kind === "view" && (await reads(session, dialect, from, to))) {
      throw new WhorlError(
        "CLONE_CYCLE",
        `${dialect.name(from)} is a view that reads ${dialect.name(to)}, so it cannot take that one's place`,
      );
    }
    const kind = link || original.kind === "view" ? "view" : "table";
    const rows = `select * from ${dialect.name(from)}`;
    // Some engines would pass a write on to the original, were it not for the subquery.
    const sql = kind === "view" ? `select * from (${rows}) as original` : rows;
    await publish(kind, sql);
    return kind === "view" ? "linked" : "copied";
  } finally {
    await unlock();
  }
}
