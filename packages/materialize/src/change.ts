// What is to happen to one relation. Making a change alters nothing that readers see; the publisher applies it.
import type { Column, JsonObject, Outcome, Relation, RelationKind } from "@whorl/core";
import type { FunctionDefinition, RowChange, Shape, TouchedRows } from "@whorl/dialects";
import type { WriteFacts } from "@whorl/planner";
import type { WindowRow } from "@whorl/state";
import type { Content, CsvFile, HashedRows, ReadSession, RowBatches, RowReplacement } from "@whorl/warehouse";

/** What is to be added to a cursor model's log of windows, and deleted from it. */
export interface WindowUpdate {
  readonly lineage: string;
  readonly added: readonly (WindowRow & { readonly rows?: number })[];
  /** The `seq` of each entry to delete. Where it is given, the entries of earlier lineages go too. */
  readonly superseded?: readonly number[];
}

export interface AfterHooks {
  /** It reads the table under its own name. */
  readonly session: ReadSession;
  /** Whether a trigger or the like may have changed rows too. */
  readonly hasTriggers: boolean;
}

/** What a write has done, for the node's result and its record. */
export interface Written extends WriteFacts, Outcome {
  /** A table with more rows than this gets no checksum, which would cost more than the write did. */
  readonly checksumLimit?: number;
  /** Of the whole table, where they are known. Its checksum may then need no scan. */
  readonly totals?: HashedRows;
  /** Gives the facts that depend on what its hooks have left in the table. It is called for each record. */
  readonly afterHooks?: (after: AfterHooks) => Promise<Pick<Written, "carried" | "totals">>;
  readonly windows?: WindowUpdate;
}

/** Where the rows of a new table come from. */
export type NewRows =
  /** `check` looks at the table once it is filled. */
  | { readonly from: "query"; readonly content: Content; readonly check?: (table: Relation) => Promise<void> }
  /** `csv` is given where the engine may read the file itself. */
  | {
      readonly from: "file";
      readonly columns: readonly Column[];
      readonly batches: RowBatches;
      readonly csv?: CsvFile;
      readonly config: JsonObject;
    }
  /** A filled work table. `content` is what it was made from. */
  | { readonly from: "table"; readonly table: Relation; readonly content?: Content };

/** What brings a delta's rows into a table. */
export interface RowEdits {
  readonly statements: readonly string[];
  /** It follows them, for a table that cannot be edited row by row. */
  readonly replacement?: RowReplacement;
}

type Effect =
  | { readonly kind: "none" }
  | { readonly kind: "replace"; readonly rows: NewRows }
  /** `create` is given where a project's macro makes the view. The content is then that of a trial, which read staged rows. */
  | {
      readonly kind: "view";
      readonly content: Content;
      readonly create?: (existing: RelationKind | undefined) => Promise<Outcome>;
    }
  | { readonly kind: "function"; readonly definition: FunctionDefinition }
  /** The edits bring the rows of the work table into the relation. `result` is a query for what they would leave. */
  | (RowEdits & {
      readonly kind: "delta";
      readonly table: Relation;
      /** Applied before the statements: it replaces the relation by a copy that has other columns. */
      readonly reshaping?: Change;
      readonly result: string;
      /** Absent where the rows that it leaves cannot be worked out beforehand. */
      readonly touched?: TouchedRows;
    })
  /** Statements that whorl cannot foresee. `result` holds just what they will leave, and `tryOut` gives what they would now. */
  | {
      readonly kind: "opaque";
      readonly table?: Relation;
      readonly run: () => Promise<Written | undefined>;
      /** Whether all that it writes to its relation goes through `Build.apply` or a template's queries. */
      readonly isFollowed?: boolean;
      readonly result?: Relation;
      readonly tryOut?: () => Promise<Relation>;
    };

/** One batch's own rows, for the audits that judge each batch. */
export interface BatchRows {
  /** Counted from 0. */
  readonly index: number;
  readonly table: Relation;
  /** How they enter the relation. Absent for the first batch of a new table. */
  readonly delta?: {
    readonly change: RowChange;
    readonly shape: Shape;
    readonly byMacro: boolean;
    /** Whether the relation gets the batch's own values, and keeps its other rows as they are. */
    readonly isVerbatim: boolean;
  };
}

export type Change = Effect & {
  /** What is known of the write beforehand. A change of the kind `none` that has no facts leaves no record. */
  readonly facts?: Partial<Written>;
  readonly batch?: BatchRows;
  /** Rows that cannot be read a second time. If the change is withheld, their table is kept under `name`. */
  readonly capture?: { readonly table: Relation; readonly name: Relation; readonly hint: string };
};

export function withFacts(change: Change, facts: Partial<Written>): Change {
  return { ...change, facts: { ...change.facts, ...facts } };
}
