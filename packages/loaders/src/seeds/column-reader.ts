// What a seed's column is taken for, and how its cells then become values.
import type { Cell, Column } from "@whorl/core";
import type { TypeNames } from "../table.ts";
import { inUtc, type Moment } from "./dates.ts";

export interface ColumnReader {
  readonly column: Column;
  read(cell: string): Cell;
}

export type Settled = "int32" | "int64" | "float" | "date" | "spaced" | "iso" | "boolean" | "text";

/** Sees every cell of a column, and then says how to read them. */
export interface ColumnSurvey {
  see(cell: string, line: number): void;
  /** The cells that it need not see any more, as they would change neither its type nor its warnings. */
  readonly settled: Settled | undefined;
  conclude(): ColumnReader;
}

export interface ColumnReaderOptions {
  readonly name: string;
  readonly file: string;
  readonly dialect: TypeNames;
  /** Whether a comma inside a number separates thousands. */
  readonly grouped: boolean;
  /** Whether dbt has the engine copy the file, which keeps `null` and spaces as text and drops a time's offset. */
  readonly copied: boolean;
  readonly warn: (text: string, line: number) => void;
}

/** For a trimmed cell. */
export function isNull(cell: string): boolean {
  return cell === "" || (cell.length === 4 && cell.toLowerCase() === "null");
}

export function textReader(column: Column, { copied }: ColumnReaderOptions): ColumnReader {
  return { column, read: (cell) => ((copied ? cell === "" : isNull(cell.trim())) ? null : cell) };
}

/** `convert` is given trimmed cells that are not null; a cell that it cannot convert is left to the engine. */
export function valueReader(column: Column, convert: (cell: string) => Cell | undefined): ColumnReader {
  return {
    column,
    read(raw: string): Cell {
      const cell = raw.trim();
      return isNull(cell) ? null : (convert(cell) ?? cell);
    },
  };
}

/** `offsetLine` is the first line whose time has an offset from UTC. */
export function timestampReader(
  column: Column,
  parse: (cell: string) => Moment | undefined,
  offsetLine: number | undefined,
  { name, copied, warn }: ColumnReaderOptions,
): ColumnReader {
  if (copied && offsetLine !== undefined) {
    warn(`The offsets from UTC in '${name}' are dropped; give it timestamptz in column_types to keep them`, offsetLine);
  }
  return valueReader(column, (cell) => {
    const moment = parse(cell);
    return moment && (copied ? moment.text : inUtc(moment));
  });
}
