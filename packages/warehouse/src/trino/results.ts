// The pages of a Trino query, as whorl's cells and errors.
import { type Cell, type CellKind, type Column, WhorlError } from "@whorl/core";
import { trino } from "@whorl/dialects";
import { integerCell, utcCell } from "../shared/cells.ts";
import { StatementError } from "../statement-error.ts";

interface QueryError {
  readonly message: string;
  readonly errorName: string;
  readonly errorLocation?: { readonly lineNumber: number };
}

export interface Page {
  readonly id: string;
  readonly nextUri?: string;
  readonly columns?: readonly { readonly name: string; readonly type: string }[];
  readonly data?: readonly (readonly unknown[])[];
  readonly updateType?: string;
  readonly updateCount?: number;
  readonly error?: QueryError;
}

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** Integers that a double would round are put in quotes first. */
export function parsePage(body: string): Page {
  const exact = body.replace(STRING_OR_NUMBER, (token) => (/^-?\d{16,}$/.test(token) ? `"${token}"` : token));
  try {
    return JSON.parse(exact);
  } catch {
    throw new WhorlError("CONNECTION_FAILED", `the answer is not Trino's: ${body.trim().slice(0, 80)}`, {
      hint: "Check the target's host and port in profiles.yml.",
    });
  }
}

export function columnOf(name: string, type: string): Column {
  return { name, type, kind: trino.kindOf(type) };
}

function trimFraction(text: string): string {
  return text.replace(/\.0+\b|(\.\d*?[1-9])0+\b/, "$1");
}

/** A value keeps the zone that it was made in, which may be a name. */
function withOffset(text: string): string {
  const [day, time, zone = ""] = text.split(" ");
  if (/^[+-]/.test(zone)) return text;
  const format = new Intl.DateTimeFormat("en", { timeZone: zone, timeZoneName: "longOffset" });
  const offsetAt = (instant: number): string => format.format(instant).split("GMT")[1] || "+00:00";
  const clock = `${day}T${time?.slice(0, 8)}`;
  const near = Date.parse(`${clock}Z`);
  return Number.isNaN(near) ? text : `${day} ${time}${offsetAt(Date.parse(clock + offsetAt(near).slice(0, 6)))}`;
}

const PARSERS: Partial<Record<CellKind, (value: never) => Cell>> = {
  integer: (value: number | string) => (typeof value === "number" ? value : integerCell(BigInt(value))),
  float: Number,
  binary: (value: string) => Buffer.from(value, "base64"),
  time: trimFraction,
  timestamp: trimFraction,
  timestamptz: (value: string) => utcCell(withOffset(trimFraction(value))),
};

export function cellsOf(columns: readonly Column[], row: readonly unknown[]): Cell[] {
  return row.map((value, at) => {
    if (value === null) return null;
    if (typeof value === "object") return JSON.stringify(value);
    return PARSERS[columns[at]?.kind ?? "other"]?.(value as never) ?? (value as Cell);
  });
}

export function statementError(error: QueryError, sql: string): StatementError {
  const message = error.message.replace(/^line \d+:\d+: /, "");
  return new StatementError(message, sql, { line: error.errorLocation?.lineNumber, cause: error });
}

/** Trino's name for why it refused a statement; empty for any other error. */
export function errorNameOf(error: unknown): string {
  return (error instanceof StatementError && (error.cause as QueryError | undefined)?.errorName) || "";
}
