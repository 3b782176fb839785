import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { csvRecords } from "../src/files/csv-records.ts";
import { MAX_ROW_BYTES } from "../src/files/data-file.ts";

function chunksOf(text: string, size: number) {
  return Array.from({ length: Math.ceil(text.length / size) }, (_, at) => text.slice(at * size, (at + 1) * size));
}

function read(text: string, delimiter: string, size: number) {
  try {
    return [...csvRecords(chunksOf(text, size), delimiter, "a.csv")].flat();
  } catch (error) {
    const { code, place } = error as { code: string; place: { line: number } };
    return { code, line: place.line };
  }
}

function readByLibrary(text: string, delimiter: string) {
  const records: object[] = [];
  let line = 1;
  const on_record = (cells: string[]) => {
    records.push({ cells, line });
    line += cells.join("").split("\n").length;
    return null;
  };
  try {
    parse(text, { delimiter, record_delimiter: "\n", relax_quotes: true, relax_column_count: true, on_record });
    return records;
  } catch (error) {
    expect(error).toMatchObject({ code: "CSV_QUOTE_NOT_CLOSED" });
    return { code: "BAD_CSV", line };
  }
}

test("any text, cut into any chunks, gives csv-parse's records or fails on the same line", () => {
  const unit = fc.constantFrom('"', '"', '""', ",", ",", "\n", "\n", "a", "é", "😀", " ", "\t", "|", "||", "\\", "\0");
  const texts = fc.string({ unit, maxLength: 40, size: "max" });
  const delimiters = fc.constantFrom(",", ",", "\t", "||", ", ", "é");
  fc.assert(
    fc.property(texts, delimiters, fc.integer({ min: 1, max: 50 }), (text, delimiter, size) => {
      expect(read(text, delimiter, size)).toEqual(readByLibrary(text, delimiter));
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test("a row over the limit is refused at its first line, whether or not it ends", () => {
  const long = "é".repeat(MAX_ROW_BYTES / 2 + 1);
  for (const row of [`${long}\n`, `"\n${long}`]) {
    expect(read(`a\nb\n${row}`, ",", 65_536)).toEqual({ code: "ROW_TOO_LARGE", line: 3 });
  }
  expect(read(`a\n${long.slice(1)}\n`, ",", 65_536)).toHaveLength(2);
});
