// The facts that several decisions share: what some SQL reads, and how a relation stands to its record.
import type { RelationKind, Unknown } from "@whorl/core";
import type { BuildRecord, Footprint } from "./record.ts";

/** The present versions of what some SQL reads. */
export interface Inputs {
  /** By each input's key. */
  readonly versions: Readonly<Record<string, string>>;
  /** Whatever has no version, here or behind a view. */
  readonly unknowns: readonly Unknown[];
  /** The nodes still to be built that write something read here. What they write is left out of `versions`. */
  readonly awaited: readonly string[];
  /** The name of an input that `--empty` left without its rows. */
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
  | "recorded"
  /** Its stamp has changed, but its rows are the recorded ones. */
  | "restored";

export interface RelationFacts {
  /** What the catalog has under its name. */
  readonly existing: { readonly kind: RelationKind; readonly stamp: string } | undefined;
  /** The latest record, which speaks for the relation only as far as `relationStatus` says. */
  readonly record: BuildRecord | undefined;
  readonly relationStatus: RelationStatus;
}

export function unknownsIn({ unknowns }: Footprint): Unknown[] {
  return unknowns.map(({ kind, text }) => ({ kind: "volatile sql", what: kind, excerpt: text }));
}

export interface StampTrust {
  /** `--verify`: no table's stamp is trusted. */
  readonly verify: boolean;
  /** In a database file, a seed that dbt reloads in place keeps its stamp if its count of rows is the same. */
  readonly isFile: boolean;
}

/** The status, as far as the stamp tells it. Where it cannot, the rows must be compared with the record. */
export function statusByStamp(
  { existing, record }: Omit<RelationFacts, "relationStatus">,
  { verify, isFile }: StampTrust,
): RelationStatus | { readonly record: BuildRecord; readonly ifIntact: RelationStatus } {
  if (!existing) return "missing";
  if (!record) return "unrecorded";
  if (existing.kind !== record.kind) return "altered";
  const isStamped = record.stamp !== "" && existing.stamp === record.stamp;
  const mayBeReloaded = isFile && record.checksum !== undefined && record.node.startsWith("seed.");
  if (isStamped && (!verify || existing.kind === "view") && !mayBeReloaded) return "recorded";
  const canCompare = record.checksum !== undefined || (!verify && existing.kind === "table");
  return canCompare ? { record, ifIntact: isStamped ? "recorded" : "restored" } : "altered";
}
