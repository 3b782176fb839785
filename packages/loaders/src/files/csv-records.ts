// A CSV file's records, each with the line that it starts on.
import { WhorlError } from "@whorl/core";
import { type DataFile, MAX_ROW_BYTES, rowTooLarge, textOf } from "./data-file.ts";

export interface CsvRecord {
  readonly cells: string[];
  readonly line: number;
  /** Set once it has been filled up with empty cells to the header's width. */
  isShort?: boolean;
}

function lineBreaksIn(cells: readonly string[]): number {
  let count = 0;
  for (const cell of cells) {
    for (let at = cell.indexOf("\n"); at !== -1; at = cell.indexOf("\n", at + 1)) count++;
  }
  return count;
}

function unparsable(error: Error, file: string, line: number): WhorlError {
  const code = "code" in error ? error.code : undefined;
  if (code === "CSV_MAX_RECORD_SIZE") return rowTooLarge(file, line);
  const message = code === "CSV_QUOTE_NOT_CLOSED" ? "A quote that opens in this row is never closed" : error.message;
  return new WhorlError("BAD_CSV", message, {
    place: { file, line },
    hint: 'Inside a quoted field, write a quote twice: "a ""b"" c".',
  });
}

/** A blank line is a record of one empty cell, as is a line of `""`. No batch is empty. */
export async function* csvRecords(source: DataFile, delimiter: string): AsyncGenerator<CsvRecord[]> {
  const { Parser } = await import("csv-parse");
  let batch: CsvRecord[] = [];
  let line = 1;
  const parser = new Parser({
    delimiter,
    record_delimiter: "\n",
    relax_quotes: true,
    relax_column_count: true,
    max_record_size: MAX_ROW_BYTES,
  });
  const take = (cells: string[]): void => {
    batch.push({ cells, line });
    line += 1 + lineBreaksIn(cells);
  };
  // Its errors arrive through the callbacks below.
  parser.on("data", take).on("error", () => {});
  const feed = async (send: (done: (error?: Error | null) => void) => void): Promise<CsvRecord[]> => {
    const error = await new Promise<Error | null | undefined>(send);
    while (parser.read() !== null);
    if (error) throw unparsable(error, source.file, line);
    const records = batch;
    batch = [];
    return records;
  };
  for (const text of textOf(source)) {
    const records = await feed((done) => parser.write(text, done));
    if (records.length > 0) yield records;
  }
  const rest = await feed((done) => parser.end(done));
  if (rest.length > 0) yield rest;
}
