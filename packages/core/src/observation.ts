// What an engine that counts each table's writes has shown of a table. Records keep these, so their keys are a stored format.

/** The engine's counters for one table, with its partitions. They may lack writes that other connections have yet to report. */
export interface WriteCounts {
  /** When they were read, in seconds by the engine's clock. */
  readonly at: number;
  /** It changes whenever counters may have been reset or switched off. Empty where they cannot be relied on at all. */
  readonly epoch: string;
  /** A hash of the files that hold its rows, and of its columns. Unlike the counters, it never lags. */
  readonly storage: string;
  /** Rows inserted or updated, and rows deleted, by transactions that were rolled back too. */
  readonly written: number;
  readonly deleted: number;
}

/** The counters as they are now, with what they may lack. */
export interface PresentCounts extends WriteCounts {
  /** They hold every write that was committed after this time. It is infinite while another connection may be writing. */
  readonly completeAfter: number;
  /** The same, for the connections whose last statement is a `delete` from this table. Zero where there is none. */
  readonly deletesCompleteAfter: number;
}

/** The counters, and what a scan then showed of the rows. A table that is too large to scan has only the first. */
export interface Observation extends WriteCounts {
  /** A hash of the columns, and of the transaction that wrote each row. It changes even when a row is written again as it was. */
  readonly writers?: string;
  /** Whether a scan takes only milliseconds. */
  readonly isSmall?: boolean;
  /** Whether a scan costs about as much as the round trip. */
  readonly isTiny?: boolean;
}

/** An input as it was before it was read, where a write during the read could not be ruled out. */
export interface Doubt extends Pick<Observation, "epoch" | "deleted" | "writers"> {
  /** Whether a scan after the read showed the same rows. Then only a row that came and went can have been missed. */
  readonly wasScanned: boolean;
}

/** By each input's key. */
export type Doubts = Readonly<Record<string, Doubt>>;
