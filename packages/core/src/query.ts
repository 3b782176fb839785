// The port through which a template, or a job's env.yml, reaches the warehouse.
import type { JsonObject } from "./json.ts";
import type { Relation, RelationKind, Schema } from "./relation.ts";

/**
 * Nothing is rounded: an integer is a `number` only while it is safe, and else a `bigint`. Decimals, dates, times and
 * nested values are text; dates and times in ISO form with a space (`2025-01-02 03:04:05.678901+00:00`), nested ones JSON.
 */
export type Cell = null | boolean | number | bigint | string | Uint8Array;

export type CellKind =
  | "text"
  | "boolean"
  | "integer"
  | "float"
  | "decimal"
  | "date"
  | "time"
  | "timestamp"
  | "timestamptz"
  | "json"
  | "binary"
  | "other";

export interface Column {
  readonly name: string;
  /** As the engine spells it, with its size, and fit for a cast. Empty for an untyped column. */
  readonly type: string;
  readonly kind: CellKind;
}

export interface Outcome {
  /** The engine's word for what it did, such as `OK` or `INSERT`. */
  readonly code: string;
  readonly rowsAffected?: number;
}

export interface ResultSet extends Outcome {
  readonly columns: readonly Column[];
  readonly rows: readonly (readonly Cell[])[];
}

export interface ListedRelation {
  readonly relation: Relation;
  readonly kind: RelationKind;
}

/** What a node's config asks for besides rows. */
export interface GrantsAndComments {
  /** `grants`, `indexes` and the engine's own keys are read from here. */
  readonly config: JsonObject;
  /** `persist_docs`. */
  readonly comment?: string;
  readonly columnComments?: Readonly<Record<string, string>>;
  /** Each column's `policy_tags`, which dbt applies with its comment. */
  readonly columnPolicyTags?: Readonly<Record<string, readonly string[]>>;
}

export interface QueryPort {
  /** The number of the worker that is building the node, if one is. */
  worker?(): number;
  /** Runs one statement or several, and gives the last one's rows. */
  query(sql: string): Promise<ResultSet>;
  /** Empty for a relation that is not there. */
  columns(relation: Relation): Promise<readonly Column[]>;
  /** The columns that a query would give, without running it. */
  describe(sql: string): Promise<readonly Column[]>;
  find(relation: Relation): Promise<ListedRelation | undefined>;
  /** In name order, without whorl's own tables. */
  relations(schema: Schema): Promise<readonly ListedRelation[]>;
  schemas(database: string | null): Promise<readonly string[]>;
  /** The relations that a name in SQL could mean, by this session's search path. */
  relationsNamed?(name: readonly { readonly text: string; readonly quoted: boolean }[]): readonly Relation[];
  /** Applies grants, indexes and comments. Doing it twice changes nothing. */
  grantAndComment(relation: Relation, kind: RelationKind, wanted: GrantsAndComments): Promise<void>;
}

/** A relation as the warehouse documents it. Comments are users' own, never whorl's mark. */
export interface TableInfo extends ListedRelation {
  readonly comment?: string;
  readonly owner?: string;
  readonly columns: readonly { readonly name: string; readonly type: string; readonly comment?: string }[];
}

/** Bytes are written in hex, and a null as `null`. */
export function cellText(cell: Cell | undefined): string {
  return cell instanceof Uint8Array ? `\\x${Buffer.from(cell).toString("hex")}` : String(cell ?? null);
}
