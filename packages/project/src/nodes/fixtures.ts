// A unit test's rows, from wherever they are given: inline, in a fixture file, or in the seed that they stand for.
import { didYouMean, type Fixture, type JsonObject, messageOf, type Place, plainYaml, WhorlError } from "@whorl/core";
import type { Entry } from "../files/entry.ts";
import { type SourceFile, stemOf, textOf } from "../files/package-files.ts";
import type { Package } from "../parse-context.ts";

/** `seed` is the file of the input, where that is a seed: it gives the rows if nothing else does. */
export function readFixture(pkg: Package, entry: Entry, seed?: { file: SourceFile; delimiter: string }): Fixture {
  const fixture = entry.text("fixture") ?? null;
  const format = entry.choice("format", ["dict", "csv", "sql"] as const) ?? "dict";
  if (fixture !== null) {
    if (format === "dict") entry.fail("fixture", "A fixture file needs 'format: csv' or 'format: sql'");
    const source = fixtureFile(pkg, entry, fixture, format);
    const text = textOf(source);
    return { rows: format === "sql" ? text.trim() : csvRows(text, { file: source.file, line: 1 }), format, fixture };
  }
  if (entry.get("rows") === undefined) {
    if (!seed) entry.fail("rows", "'rows' or 'fixture' is missing", "For no rows, write 'rows: []'.");
    const { file, delimiter } = seed;
    return { rows: csvRows(textOf(file), { file: file.file, line: 1 }, delimiter), format: "csv", fixture };
  }
  if (format === "dict") {
    if (typeof entry.get("rows") === "string")
      entry.fail("rows", "Rows given as text need 'format: csv' or 'format: sql'");
    return { rows: entry.children("rows").map((row) => plainYaml(row.value) as JsonObject), format, fixture };
  }
  const text = entry.text("rows") ?? "";
  const { file, line = 0 } = entry.placeOf("rows");
  return { rows: format === "sql" ? text : csvRows(text, { file, line: line + 1 }), format, fixture };
}

function fixtureFile({ files }: Package, entry: Entry, name: string, format: string): SourceFile {
  const named = files.fixtures.filter((source) => stemOf(source) === name);
  const [source, second] = named.filter(({ path }) => path.toLowerCase().endsWith(`.${format}`));
  if (source && second) entry.fail("fixture", `Two fixtures are named '${name}': ${source.file} and ${second.file}`);
  const hint = named[0] ? `Check 'format': there is ${named[0].file}.` : didYouMean(name, files.fixtures.map(stemOf));
  return source ?? entry.fail("fixture", `There is no fixture file ${name}.${format} under tests/fixtures`, hint);
}

/** A header without a comma may be a spreadsheet's, saved with another separator. */
function separatorOf(text: string): string {
  const header = /\S.*/.exec(text)?.[0] ?? "";
  return header.includes(",") ? "," : (/[;\t|]/.exec(header)?.[0] ?? ",");
}

/** An empty or missing cell is null. `start` is where the text begins. */
function csvRows(text: string, start: Required<Place>, delimiter = separatorOf(text)): JsonObject[] {
  const { parse } = require("csv-parse/sync") as typeof import("csv-parse/sync");
  const refuse = (line: number, message: string, hint?: string): never => {
    throw new WhorlError("BAD_FIXTURE", message, { place: { file: start.file, line: start.line + line - 1 }, hint });
  };
  let records: { record: string[]; info: { lines: number } }[];
  try {
    const options = { delimiter, info: true, relax_quotes: true, relax_column_count: true, skip_empty_lines: true };
    records = parse(text, options) as unknown as typeof records;
  } catch (error) {
    return refuse(1, `These rows are not CSV: ${messageOf(error)}`);
  }
  const [first, ...rows] = records.filter(({ record }) => record.length > 1 || !/^\s+$/.test(record[0] ?? ""));
  const header = (first?.record ?? []).map((name) => name.trim());
  while (header.at(-1) === "") header.pop();
  if (header.includes(""))
    refuse(
      first?.info.lines ?? 1,
      `Column ${header.indexOf("") + 1} has no name`,
      "The header must be the first line.",
    );
  // Where the header has a space after each separator, so have the rows, and it is no part of their values.
  const spaced = header.length > 1 && first?.record.slice(1, header.length).every((name) => name.startsWith(" "));
  const cell = (text = ""): string | null => (spaced ? text.replace(/^ /, "") : text) || null;
  const repeated = header.find((name, index) => header.indexOf(name) < index);
  if (repeated !== undefined) refuse(first?.info.lines ?? 1, `The header names the column '${repeated}' twice`);
  return rows.map(({ record, info }) => {
    if (record.slice(header.length).some(Boolean)) {
      const hint = "The header must be the first line, and a cell with a comma needs quotes.";
      refuse(info.lines, `This row has ${record.length} cells, but the header has ${header.length}`, hint);
    }
    return Object.fromEntries(header.map((name, index) => [name, cell(record[index])]));
  });
}
