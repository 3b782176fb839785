// Which tables hold rows that no build gives back. `prune` and `clone` remove those only when they are named.
import {
  type Builder,
  historyOf,
  type ListedRelation,
  type Node,
  type Relation,
  type RelationKind,
  type Schema,
} from "@whorl/core";
import type { Session } from "@whorl/warehouse";

/** What a relation's record says of how it was built. */
export interface Built {
  readonly node: string;
  readonly builder?: Builder;
  readonly stamp: string;
  readonly parts: Readonly<Record<string, string>>;
  readonly clonedFrom?: string;
  readonly emptied?: boolean;
  /** Where a record does not say, it is inferred, and a doubt keeps the table. */
  readonly rebuildable?: boolean;
}

/** The fingerprint tables, as far as they say who built what. */
export interface Records {
  load(session: Session, schemas: Iterable<Schema>): Promise<void>;
  record(relation: Relation): Built | undefined;
  /** The schema's functions that have a record. */
  functions(schema: Schema): readonly ListedRelation[];
  relationStatus(session: Session, relation: Relation): Promise<string>;
  /** Ends the relation's record, in the caller's transaction. */
  erase(session: Session, relation: Relation): Promise<void>;
}

/** The same as `historyOf`, for a table whose node may be gone, or be configured otherwise by now. */
function recordedHistory({ node, parts, clonedFrom, rebuildable }: Built): string | undefined {
  if (rebuildable) return undefined;
  if (node.startsWith("snapshot.")) return "a snapshot";
  if (node.startsWith("source.")) return "a loaded source";
  if ("incremental sql" in parts) return "an incremental model";
  const isDoubtful = "materialization" in parts || (clonedFrom !== undefined && node.startsWith("model."));
  return rebuildable === false || isDoubtful ? "a table that may hold history" : undefined;
}

/** `prune --all` and `clone --full-refresh` take these, or a pull request's incremental models would outlive it. */
export function allowsFullRefresh({ resource_type: type, config }: Node): boolean {
  return type === "model" && config.full_refresh !== false;
}

export interface Holding {
  readonly kind: RelationKind;
  readonly record: Built | undefined;
  /** Whether something else has written the relation since its record. */
  readonly isAltered: boolean;
  /** The node that built it or is to build it, where the project still has one. */
  readonly node: Node | undefined;
  /** Whether that node builds this very relation now. */
  readonly isClaimed: boolean;
}

/** What the relation is, in a user's words, if it holds history. */
export function historyIn({ kind, record, isAltered, node, isClaimed }: Holding): string | undefined {
  if (kind !== "table" || (record?.emptied && !isAltered)) return undefined;
  const isNodes = isClaimed && record?.node === node?.unique_id && record?.rebuildable === undefined;
  return (node && historyOf(node)) ?? (record && !isNodes ? recordedHistory(record) : undefined);
}
