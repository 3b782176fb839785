// A CSV file's records, each with the line that it starts on.
// No library is both quick and right. csv-parse takes longer than an engine needs to load the file. papaparse, udsv and
// d3-dsv split `"Big" Joe` or drop a part of it, and the last two take a quote that is never closed without a word.
// A test holds this reader to csv-parse's records.
import { WhorlError } from "@whorl/core";
import { MAX_ROW_BYTES, rowTooLarge } from "./data-file.ts";

const QUOTE = 34;

export interface CsvRecord {
  readonly cells: string[];
  readonly line: number;
  /** Set once it has been filled up with empty cells to the header's width. */
  isShort?: boolean;
}

/** The text's length where it has no more of them. */
function nextIndex(text: string, sought: string, from: number): number {
  const at = text.indexOf(sought, from);
  return at === -1 ? text.length : at;
}

function closingQuote(text: string, opening: number): number {
  let at = nextIndex(text, '"', opening + 1);
  while (text.charCodeAt(at + 1) === QUOTE) at = nextIndex(text, '"', at + 2);
  return at;
}

class RecordSplitter {
  /** The text that has not been split yet, and the line that it starts on. */
  rest = "";
  line = 1;

  constructor(
    private readonly delimiter: string,
    private readonly file: string,
  ) {}

  /** Takes each record whose line break has come. */
  split(): CsvRecord[] {
    const { rest: text, delimiter } = this;
    const records: CsvRecord[] = [];
    let cells: string[] = [];
    let [recordStart, cellStart, lines] = [0, 0, 1];
    let [lineEnd, nextDelimiter] = [nextIndex(text, "\n", 0), -1];
    while (lineEnd < text.length) {
      const isQuoted = text.charCodeAt(cellStart) === QUOTE;
      const unquoted = isQuoted ? closingQuote(text, cellStart) + 1 : cellStart;
      for (; lineEnd < unquoted && lineEnd < text.length; lines++) lineEnd = nextIndex(text, "\n", lineEnd + 1);
      if (lineEnd === text.length) break;
      if (nextDelimiter < unquoted) nextDelimiter = nextIndex(text, delimiter, unquoted);
      const cellEnd = Math.min(nextDelimiter, lineEnd);
      if (isQuoted) {
        const inside = text.slice(cellStart + 1, unquoted - 1).replaceAll('""', '"');
        const after = text.slice(unquoted, cellEnd);
        // Where more than padding follows the closing quote, as in `"Big" Joe`, the quotes are part of the value.
        cells.push(after === "" || after.startsWith("\0") ? inside + after : `"${inside}"${after}`);
      } else cells.push(text.slice(cellStart, cellEnd));
      cellStart = cellEnd + delimiter.length;
      if (cellEnd < lineEnd) continue;
      this.#checkSize(recordStart, lineEnd);
      records.push({ cells, line: this.line });
      this.line += lines;
      cells = [];
      lines = 1;
      recordStart = cellStart = lineEnd + 1;
      lineEnd = nextIndex(text, "\n", recordStart);
    }
    this.#checkSize(recordStart, text.length);
    this.rest = text.slice(recordStart);
    return records;
  }

  /** A character of a string takes at most three bytes. */
  #checkSize(start: number, end: number): void {
    if (3 * (end - start) > MAX_ROW_BYTES && Buffer.byteLength(this.rest.slice(start, end)) > MAX_ROW_BYTES) {
      throw rowTooLarge(this.file, this.line);
    }
  }
}

/** Lines end in `\n`. A blank one is a record of one empty cell, as is a line of `""`. No batch is empty. */
export function* csvRecords(chunks: Iterable<string>, delimiter: string, file: string): Generator<CsvRecord[]> {
  const splitter = new RecordSplitter(delimiter, file);
  let unfinished = 0;
  for (const chunk of chunks) {
    splitter.rest += chunk;
    // A long record is tried again only once its text has doubled, or else it would be scanned for every chunk.
    if (splitter.rest.length < Math.min(2 * unfinished, MAX_ROW_BYTES)) continue;
    const records = splitter.split();
    unfinished = splitter.rest.length;
    if (records.length > 0) yield records;
  }
  if (splitter.rest !== "" && !splitter.rest.endsWith("\n")) splitter.rest += "\n";
  const last = splitter.split();
  if (last.length > 0) yield last;
  if (splitter.rest === "") return;
  throw new WhorlError("BAD_CSV", "A quote that opens in this row is never closed", {
    place: { file, line: splitter.line },
    hint: 'Inside a quoted field, write a quote twice: "a ""b"" c".',
  });
}
