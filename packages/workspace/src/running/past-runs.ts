// Keeps what became of a command, for the docs page.
import { recordRun } from "@whorl/artifacts";
import { type NodeResult, WhorlError } from "@whorl/core";
import { dialectFor } from "@whorl/dialects";
import { inspectQuery } from "@whorl/sql";
import type { Workspace } from "../workspace.ts";

/** Whether the query reads no table, no file and no function that might. */
function isSelfContained({ project }: Workspace, sql: string): boolean {
  const dialect = dialectFor(project.target.type);
  if (!dialect) return false;
  const { tables, foreignFunctions, unknowns } = inspectQuery(sql, dialect.syntax);
  return tables.length + foreignFunctions.length === 0 && unknowns.every(({ kind }) => /^(clock|random)$/.test(kind));
}

export function rememberRun(ws: Workspace, results: readonly NodeResult[], error?: unknown): void {
  if (!ws.writesJson) return;
  const { artifacts, project, invocation, call } = ws;
  recordRun(artifacts, {
    ...{ project, invocation, results, error, wasInterrupted: call.signal.aborted },
    isSelfContained: (sql) => isSelfContained(ws, sql),
  });
}

/** For a command that stopped as a whole, as when the warehouse cannot be reached. A mistake in its flags began nothing. */
export function rememberStop(ws: Workspace, error: unknown): void {
  if (error instanceof WhorlError && /^BAD_(USAGE|OPTION)$/.test(error.code)) return;
  try {
    rememberRun(ws, [], error);
  } catch {
    // The command's own error is the one to report.
  }
}
