// Whether the rest of a large seed only bears out what its first rows have shown, so that the engine can read it.
import { type DataFile, textOf } from "../files/data-file.ts";
import { countPlainRows, type PlainFile, textPattern, valuePattern } from "../files/plain-csv.ts";
import type { ColumnSurvey, Settled } from "./column-reader.ts";

const LEAP_YEAR = String.raw`[1-9]\d(?:0[48]|[2468][048]|[13579][26])|(?:[2468][048]|[13579][26])00`;
const MONTH_AND_DAY = String.raw`(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31`;
const DATE = String.raw`(?:[1-9]\d{3}-(?:${MONTH_AND_DAY})|(?:${LEAP_YEAR})-02-29)`;
const TIME = String.raw`(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d`;

/** The engine must refuse none of these: that would end the seed's transaction. */
const SPELLINGS: Readonly<Record<Exclude<Settled, "text">, string>> = {
  int32: String.raw`0|-?[1-9]\d{0,8}`,
  int64: String.raw`0|-?[1-9]\d{0,17}`,
  // whorl reads -0.0 as 0.
  float: String.raw`(?:-(?=[0.]*[1-9]))?(?:0|[1-9]\d{0,17})(?:\.\d+)?`,
  date: DATE,
  spaced: `${DATE} ${TIME}`,
  iso: String.raw`${DATE}T${TIME}(?:\.\d{1,6})?Z?`,
  boolean: "true|false|TRUE|FALSE|True|False",
};

export async function isPlainSeed(
  source: DataFile,
  file: PlainFile,
  surveys: readonly ColumnSurvey[],
): Promise<boolean> {
  const patterns: string[] = [];
  for (const { settled } of surveys) {
    if (settled === undefined) return false;
    // Single quotes may be the file's quotes.
    patterns.push(settled === "text" ? `(?!"?')(?:${textPattern(file.delimiter)})` : valuePattern(SPELLINGS[settled]));
  }
  if ((await countPlainRows(source, file, patterns)) === undefined) return false;
  // Throws where the bytes are not UTF-8.
  for (const _ of textOf(source));
  return true;
}
