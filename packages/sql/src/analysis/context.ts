// What binding carries from query to query: the catalog, the CTEs in sight, and the findings so far.

import { didYouMean } from "@whorl/core";
import type { TextRange } from "../parser/tree.ts";
import type { Syntax } from "../syntax/syntax.ts";
import type { Name } from "../text/names.ts";
import type { Fault } from "./scope.ts";
import type { ColumnSet } from "./shape.ts";
import type { UseLog } from "./use-log.ts";

/** `start` and `end` are offsets into the SQL. */
export interface Finding extends TextRange {
  readonly code: "SQL_SYNTAX" | Fault["code"];
  readonly message: string;
  readonly hint?: string;
}

/** Findings, and those of the CTEs that were read: some engines never look into a CTE that nothing reads. */
export interface Report {
  readonly findings: Finding[];
  readonly includes: Set<Report>;
}

export interface BoundCte {
  readonly name: string;
  /** Absent until its query has been bound. */
  shape: ColumnSet | undefined;
  readonly report: Report;
}

export interface Ctes {
  readonly byKey: ReadonlyMap<string, BoundCte>;
  readonly outer: Ctes | undefined;
}

export interface BindingContext {
  readonly sql: string;
  readonly syntax: Syntax;
  /** Null for a table that is known not to be there. */
  table(name: Name): ColumnSet | null;
  /** The columns of the table that the query's own rows go into, where it reads that. */
  readonly own: ColumnSet | undefined;
  readonly ctes: Ctes | undefined;
  readonly report: Report;
  /** Absent where only findings and columns are asked for. */
  readonly log?: UseLog;
}

const MAX_LISTED = 12;

export function newReport(): Report {
  return { findings: [], includes: new Set() };
}

/** For a part whose names are traced, but not checked. */
export function unchecked(context: BindingContext): BindingContext {
  return { ...context, report: newReport() };
}

export function reportFault(
  { report }: BindingContext,
  { start, end }: TextRange,
  written: string,
  fault: Fault,
): void {
  const { code, message, known } = fault;
  const hint =
    code === "AMBIGUOUS_COLUMN" ? `Write ${known.join(" or ")}.` : (didYouMean(written, known) ?? choices(known));
  report.findings.push(known.length > 0 ? { code, message, hint, start, end } : { code, message, start, end });
}

function choices(known: readonly string[]): string {
  const names = [...new Set(known)];
  const more = names.length > MAX_LISTED ? ` and ${names.length - MAX_LISTED} more` : "";
  return `In sight here: ${names.slice(0, MAX_LISTED).join(", ")}${more}.`;
}

export function findingsOf(report: Report): Finding[] {
  const reports = new Set([report]);
  for (const { includes } of reports) for (const included of includes) reports.add(included);
  return [...reports].flatMap(({ findings }) => findings).sort((a, b) => a.start - b.start);
}
