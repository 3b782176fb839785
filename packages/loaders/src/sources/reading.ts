// What the readers of a managed source take and give.
import type { Place } from "@whorl/core";
import type { Table } from "../table.ts";
import type { Greatest } from "./cursor.ts";
import type { Expectations } from "./shape.ts";

export interface ReadOptions {
  readonly expected: Expectations;
  readonly warn: (text: string, place: Place) => void;
  /** Told how many rows have been read so far. It may throw, to stop the load. */
  readonly tick: (rows: number) => Promise<void>;
}

/** Every row has been checked by the time that this is given. */
export interface SourceRows extends Table {
  /** The columns that are text only for want of a value. */
  readonly untyped: readonly string[];
  /** Of the cursor's column. */
  readonly greatest?: Greatest;
}
