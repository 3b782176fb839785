// Relations whose new rows are ready, but not under their own names yet.
import type { Relation, RelationKind } from "@whorl/core";
import type { BuildRecord } from "@whorl/planner";

export type StagedRows = { readonly table: Relation } | { readonly query: string };

export interface StagedRelation {
  readonly relation: Relation;
  readonly kind: RelationKind;
  /** What to read in its place. */
  readonly rows: StagedRows;
  /** What its record will say of those rows. Without it they have no version. */
  readonly record?: Pick<BuildRecord, "dataVersion" | "writeId" | "footprint" | "emptied">;
}

/** By relation key. */
export type StagedRelations = ReadonlyMap<string, StagedRelation>;
