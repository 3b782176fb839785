// Snowflake's results, as whorl's columns, cells and errors.
import { type Cell, type Column, type ResultSet, WhorlError } from "@whorl/core";
import { snowflake } from "@whorl/dialects";
import { integerCell } from "../shared/cells.ts";
import { StatementError } from "../statement-error.ts";
import type { DriverColumn, DriverError, DriverRow } from "./sdk.ts";

/** A result, with the id by which Snowflake keeps it. */
export interface Answer extends ResultSet {
  readonly queryId: string;
}

const USUAL_SIZE = /(?<=^VARCHAR)\((16777216|134217728)\)|(?<=^BINARY)\((8388608|67108864)\)|(?<=^TIME\w*)\(9\)/;
const SECONDS_A_DAY = 86_400;
const NANOS = 1_000_000_000n;
/** Snowflake quotes a table's values in these. */
const QUOTED_VALUES = /(?<=Row Values: )\[.*\]|(?<=Duplicate field key )'.*'/s;

/** `type` is as `describe` spells it. A size that is the default is left out. */
export function columnOf(name: string, type: string): Column {
  const short = type.replace(USUAL_SIZE, "");
  return { name, type: short, kind: snowflake.kindOf(short) };
}

/** The driver does not tell how long a text may be. */
function typeOf(column: DriverColumn): string {
  const type = column.getType().toUpperCase();
  if (type === "FIXED") return `NUMBER(${column.getPrecision() ?? 38},${column.getScale() ?? 0})`;
  if (type.startsWith("TIME")) return `${type}(${column.getScale() ?? 9})`;
  return { TEXT: "VARCHAR", REAL: "FLOAT" }[type] ?? type;
}

/** `seconds` counts from 1970, with up to nine digits after its point. */
function timestampText(seconds: string): string {
  const [whole = "", digits = ""] = seconds.split(".");
  const nanos = BigInt(whole + digits.padEnd(9, "0"));
  const rest = ((nanos % NANOS) + NANOS) % NANOS;
  const clock = new Date(Number((nanos - rest) / NANOS) * 1000).toISOString().slice(0, -5).replace("T", " ");
  return clock + `.${String(rest).padStart(9, "0")}`.replace(/\.?0*$/, "");
}

/** A zone's offset follows the seconds, which are UTC's. */
function zonedText(value: string): string {
  return `${timestampText(value.split(" ")[0] ?? "")}+00:00`;
}

/** Snowflake indents JSON, and writes an array's null as `undefined`. */
function compactJson(text: string): string {
  if (text.startsWith("<")) return text;
  return text.replace(/("[^"\\]*(?:\\.[^"\\]*)*")|\s+|undefined/g, (all, quoted) => quoted ?? (all.trim() && "null"));
}

const PARSERS: Readonly<Record<string, (value: string) => Cell>> = {
  real: (value) => Number(value.replace(/inf$/i, "Infinity")),
  boolean: (value) => /^(1|true)$/i.test(value),
  binary: (value) => Buffer.from(value, "hex"),
  date: (value) => timestampText(String(Number(value) * SECONDS_A_DAY)).slice(0, -9),
  time: (value) => timestampText(value).slice(11),
  timestamp_ntz: timestampText,
  timestamp_ltz: zonedText,
  timestamp_tz: zonedText,
  variant: compactJson,
  object: compactJson,
  array: compactJson,
  map: compactJson,
};

function parserOf(column: DriverColumn): (value: string) => Cell {
  if (column.getType() === "fixed" && !column.getScale()) return (value) => integerCell(BigInt(value));
  return PARSERS[column.getType()] ?? String;
}

/** A write answers with one row, which has a count for each way that it changed rows. */
export function isCounts(columns: readonly DriverColumn[]): boolean {
  return /^number of rows (inserted|updated|deleted)/.test(columns[0]?.getName() ?? "");
}

export function resultOf(given: readonly DriverColumn[], fetched: readonly DriverRow[]): ResultSet {
  const columns = given.map((column) => columnOf(column.getName(), typeOf(column)));
  const parsers = given.map(parserOf);
  const rows = fetched.map(({ values }) =>
    values.map((value, at) => (value === null ? null : (parsers[at]?.(value) ?? value))),
  );
  if (!isCounts(given)) return { code: "SUCCESS", columns, rows };
  const counts = columns.map(({ name }, at) => (name.startsWith("number of rows") ? Number(rows[0]?.[at]) : 0));
  return { code: "SUCCESS", columns, rows, rowsAffected: counts.reduce((sum, count) => sum + count, 0) };
}

/** The driver's error is not kept as a cause, since it holds the request with its token. */
export function failureOf(error: DriverError, sql: string): WhorlError {
  if (error.sqlState === undefined || error.name !== "OperationFailedError") {
    return new WhorlError("CONNECTION_FAILED", `the connection to Snowflake was lost: ${error.message}`, {
      hint: "Try again.",
      isTransient: true,
    });
  }
  const message = error.message.replace(QUOTED_VALUES, "[redacted]").replace(/\s*\n\s*/g, " ");
  const line = /\bline (\d+) at position/.exec(message)?.[1];
  return new StatementError(message, sql, { line: Number(line) || undefined, cause: { code: error.code } });
}

/** Snowflake does not tell what is missing from what the role may not see. */
export function isMissing(error: unknown): boolean {
  return error instanceof StatementError && /does not exist/i.test(error.message);
}

export async function unlessMissing<T>(reading: Promise<T[]>): Promise<T[]> {
  return reading.catch((error: unknown) => (isMissing(error) ? [] : Promise.reject(error)));
}
