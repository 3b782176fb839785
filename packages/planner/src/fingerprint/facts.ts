// The facts that decisions are made from: what some SQL reads, how a relation stands to its record, and all about a node.

import type { DataNode, Invocation, Observation, Reason, RelationKind, Unknown } from "@whorl/core";
import type { Window } from "../cursor/windows.ts";
import type { Definition } from "./definition.ts";
import type { BuildRecord, Footprint, Logic } from "./record.ts";

/** The present versions of what some SQL reads. */
export interface InputFacts {
  /** By each input's key. */
  readonly versions: Readonly<Record<string, string>>;
  /** It stays the same only while the order of their rows does. */
  readonly order?: string;
  /** Where the engine counts writes: the tables that are read in the end, as they were when their versions were taken. */
  readonly observed?: readonly { readonly key: string; readonly observation: Observation }[];
  /** Whatever has no version, here or behind a view. */
  readonly unknowns: readonly Unknown[];
  /** The nodes still to be built that write something read here. What they write is left out of `versions`. */
  readonly awaited: readonly string[];
  /** The name of an input that `--empty` or `--sample` left without all its rows. */
  readonly emptied?: string;
}

/** Gives the name that users know an input's key, or a node's id, by. */
export type Label = (key: string) => string;

/** How a relation stands to its latest record. */
export type RelationStatus =
  | "missing"
  | "unrecorded"
  /** Something else has written it. */
  | "altered"
  /** Something else may have, and it has no checksum to tell by. */
  | "unverified"
  | "recorded"
  /** No row has been written, but its record must be renewed to show that cheaply: its counters were reset, say. */
  | "unwritten"
  /** Its stamp has changed, but its rows are the recorded ones. */
  | "restored";

export interface RelationFacts {
  /** What the catalog has under its name. */
  readonly existing: { readonly kind: RelationKind; readonly stamp: string; readonly isRemade?: boolean } | undefined;
  /** The latest record, which speaks for the relation only as far as `relationStatus` says. */
  readonly record: BuildRecord | undefined;
  readonly relationStatus: RelationStatus;
}

/** The rows of an incremental model that one logic made. */
export interface RowGroup {
  readonly logic?: Logic;
  /** For a cursor model, where they lie. */
  readonly windows?: readonly Window[];
  /** How the model's logic now differs from that one. */
  readonly edits: readonly Reason[];
}

/** For an incremental model with rows that an earlier logic made. */
export interface LogicFacts {
  /** As they are before the write. */
  readonly groups: readonly RowGroup[];
  /** For a cursor model, those whose rows the write replaces. */
  readonly windows?: readonly Window[];
  /** How many such rows it leaves, at most. */
  readonly rows?: number;
  /** Whether an edit or this write has changed that since its last build. */
  readonly isNews: boolean;
}

/** A node as the next build would render it, with what the warehouse has of it and of its inputs. */
export interface NodeFacts extends RelationFacts {
  readonly node: DataNode;
  readonly invocation: Invocation;
  /** The window that `--sample` cuts its inputs down to, if it does. */
  readonly sample?: Window;
  readonly definition: Definition;
  readonly inputs: InputFacts;
  /** Whether its query reads its own relation, directly or through a view. */
  readonly readsItself: boolean;
  /** Whether the write changes a table that keeps its history, rather than replacing it. */
  readonly incremental: boolean;
  /** Whether a macro of the project's materializes it. */
  readonly isCustom: boolean;
  /** A hash of the grants and comments that it asks for. */
  readonly grantsHash: string | undefined;
  /** Whether its relation's grants, indexes or comments are no longer those that were applied. Known only for a skip. */
  readonly hasDrifted?: boolean;
  readonly footprint: Footprint | undefined;
  readonly hooks: { readonly writesRows: boolean };
  /** What state keeps of its SQL: the rendered text, or where that is private, the template. */
  readonly storedSql: { readonly sql: string; readonly isTemplate: boolean } | undefined;
  /** What the template read that differs from run to run. */
  readonly volatile?: string;
  /** For an incremental model: whether it or a parent has `renamed_from`, on itself or on a column. */
  readonly declaresRename?: boolean;
  readonly logic?: LogicFacts;
  /** The parents still to be built, if its template queries the warehouse: it may ask about more than its SQL reads. */
  readonly queriedParents?: readonly string[];
  /** Whether a descendant depends on the order of its rows, which it takes from its inputs. */
  readonly passesOrderOn?: boolean;
  /** For an `external` model, the version that its files have now. */
  readonly output?: string;
  /** Whether the engine takes the config `on_table_exists`. */
  readonly hasOnTableExists: boolean;
  /** The relation, as SQL names it. */
  readonly tableName: string;
  readonly label: Label;
}

/** Whether `versions` stands for all that is read. */
export function areAllVersioned({ unknowns, awaited }: Pick<InputFacts, "unknowns" | "awaited">): boolean {
  return unknowns.length + awaited.length === 0;
}

export function unknownsIn({ unknowns }: Footprint): Unknown[] {
  return unknowns.filter(({ paths }) => !paths).map(asUnknown);
}

export function asUnknown({ kind, text }: Footprint["unknowns"][number]): Unknown {
  return { kind: "volatile sql", what: kind, excerpt: text };
}

/** Whether the relation's rows are known to be those of its record. */
export function isIntact(status: RelationStatus): boolean {
  return status === "recorded" || status === "unwritten" || status === "restored";
}

/** It changes whenever the rows of an intact relation may have changed places. */
export function rowOrderOf({ existing, record, relationStatus }: RelationFacts): string | undefined {
  return relationStatus === "restored" ? existing?.stamp : (record?.writeId ?? record?.dataVersion);
}

export interface StampTrust {
  /** `--verify`: no table's stamp is trusted. */
  readonly verify: boolean;
  /** Whether this table cannot have been written without a change of its stamp. */
  readonly isExact: boolean;
}

/** The status, as far as the stamp tells it. Where it cannot, the rows must be compared with the record. */
export function statusByStamp(
  { existing, record }: Omit<RelationFacts, "relationStatus">,
  { verify, isExact }: StampTrust,
): RelationStatus | { readonly record: BuildRecord; readonly ifIntact: RelationStatus } {
  if (!existing) return "missing";
  if (!record) return "unrecorded";
  if (existing.kind !== record.kind) return "altered";
  const isStamped = record.stamp !== "" && existing.stamp === record.stamp;
  if (isStamped && (existing.kind === "view" || existing.kind === "function" || (isExact && !verify)))
    return "recorded";
  if (isStamped && !verify && record.checksum === undefined) return "unverified";
  return record.checksum === undefined ? "altered" : { record, ifIntact: isStamped ? "recorded" : "restored" };
}
