// A statement that the engine refused.
import { WhorlError } from "@whorl/core";

export class StatementError extends WhorlError {
  readonly sql: string;
  /** Where the engine points, within `sql`, counted from 1. */
  readonly line: number | undefined;

  constructor(
    message: string,
    sql: string,
    details: { readonly line?: number; readonly cause?: unknown; readonly hint?: string } = {},
  ) {
    super("SQL_FAILED", message, { cause: details.cause, hint: details.hint });
    this.sql = sql;
    this.line = details.line;
  }
}
