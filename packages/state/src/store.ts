// What the fingerprint tables hold, and what can be done with them.
import type { Schema } from "@whorl/core";
import type { ReadSession, Session } from "@whorl/warehouse";

/** Format 1 held rendered SQL, config values and vars, whatever they were made from. */
export const STATE_FORMAT = 2;

export interface FingerprintRow {
  readonly schema: Schema;
  /** A key within the schema. */
  readonly relation: string;
  /** Counts up for each relation: only the highest row counts. */
  readonly seq: number;
  readonly node: string;
  readonly definition: string;
  readonly dataVersion: string;
  /** JSON text, which the store does not read. */
  readonly body: string;
  readonly sql?: string;
  /** Set where its body is of format 1. Appended again, it takes today's format, and keeps its time. */
  readonly outdated?: { readonly builtAt: string };
}

export interface LatestRows {
  /**
   * Each relation's highest row, without `sql`; `schema` is the caller's own object. Where two rows of one format tie, neither can be
   * trusted: the row then has their `seq`, an empty `definition` and `dataVersion`, and the body `{}`.
   */
  readonly rows: readonly FingerprintRow[];
  /** The schemas in which so many rows are superseded that `compact` is due. */
  readonly due: readonly Schema[];
  /** The schemas that have rows of format 1, superseded ones too. */
  readonly outdated: readonly Schema[];
}

/** Its statements are not reported to `onStatement`. */
export interface StateStore {
  /** Makes the schema's table unless it is there. Call it outside a transaction, once the schema exists. */
  ensure(session: Session, schema: Schema): Promise<void>;
  /** One round trip. Every schema must have the table. */
  latest(session: ReadSession, schemas: readonly Schema[], relations?: readonly string[]): Promise<LatestRows>;
  sqlOf(session: ReadSession, row: FingerprintRow): Promise<string | undefined>;
  /** In the caller's transaction. */
  append(session: Session, rows: readonly FingerprintRow[]): Promise<void>;
  /** Deletes superseded rows in one statement, which no reader can notice. Call it outside a transaction. */
  compact(session: Session, schema: Schema): Promise<void>;
  /** Deletes every row of format 1, as thoroughly as the engine allows. Call it outside a transaction. */
  eraseOutdated(session: Session, schema: Schema): Promise<void>;
}
