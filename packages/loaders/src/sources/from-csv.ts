// A managed source's rows from a CSV file.
import { type Column, WhorlError } from "@whorl/core";
import type { CsvRecord } from "../files/csv-records.ts";
import { openCsv } from "../files/csv-table.ts";
import { type DataFile, endsWithLineBreak } from "../files/data-file.ts";
import { countPlainRows, type PlainFile, plainCandidate, SAMPLED_ROWS } from "../files/plain-csv.ts";
import type { RowBatch } from "../table.ts";
import { plainCells } from "./plain-cells.ts";
import type { ReadOptions, SourceRows } from "./reading.ts";
import { LoadedColumns } from "./shape.ts";

/** A guess, from the first rows, that the engine's own reader can be given the file. */
export interface Bulk extends PlainFile, Omit<SourceRows, "batches"> {
  /** The number of rows if the guess holds for all of them, and else undefined. */
  verify(): Promise<number | undefined>;
}

export interface CsvSource {
  bulk(): Promise<Bulk | undefined>;
  read(): Promise<SourceRows>;
}

export function openCsvSource(source: DataFile, delimiter: string, options: ReadOptions): CsvSource {
  const { expected, warn, tick } = options;
  const { file } = source;
  const table = openCsv(source, delimiter, warn);

  // Where the header has a space after each delimiter, so have the rows.
  const isSpaced = table.names.length > 1 && table.names.slice(1).every((name) => name.startsWith(" "));
  const cellAt = (cells: readonly string[], at: number): string | undefined =>
    isSpaced ? cells[at]?.trimStart() : cells[at];
  const survey = async (limit: number): Promise<ReturnType<LoadedColumns["conclude"]>> => {
    const csv = { grouped: table.delimiter !== ";" };
    const shape = new LoadedColumns(expected, {
      origin: { file },
      csv,
      warn: (text, line) => warn(text, { file, line }),
    });
    shape.positionsOf(
      table.names.map((name) => name.trim()),
      table.headerLine,
    );
    let count = 0;
    let last: CsvRecord | undefined;
    for (const rows of table.rows()) {
      for (const { cells, line } of rows) {
        shape.columns.forEach((column, at) => {
          column.see(cells[at], line);
        });
      }
      count += rows.length;
      if (count >= limit) return shape.conclude();
      last = rows.at(-1);
      await tick(count);
    }
    if (last?.isShort && !endsWithLineBreak(source)) {
      throw new WhorlError("BAD_CSV", "The file ends in the middle of this row, so it seems to be cut off", {
        place: { file, line: last.line },
        hint: "Load it once it is whole. If it is, end the row with a line break.",
      });
    }
    return shape.conclude();
  };
  const typesOf = (readers: ReturnType<LoadedColumns["conclude"]>): { columns: Column[]; untyped: string[] } => ({
    columns: readers.map(({ column }) => column),
    untyped: readers.flatMap(({ column, isUntyped }) => (isUntyped ? column.name : [])),
  });

  return {
    async bulk() {
      const plain = plainCandidate(source, table);
      if (!plain || isSpaced) return undefined;
      const types = typesOf(await survey(SAMPLED_ROWS));
      return {
        ...plain,
        ...types,
        verify: () => countPlainRows(source, plain, plainCells(types, plain.delimiter), tick),
      };
    },
    async read() {
      const readers = await survey(Infinity);
      async function* batches(): AsyncGenerator<RowBatch> {
        for (const rows of table.rows()) {
          yield rows.map(({ cells }) => readers.map((reader, at) => reader.read(cellAt(cells, at))));
        }
      }
      return { ...typesOf(readers), batches: batches() };
    },
  };
}
