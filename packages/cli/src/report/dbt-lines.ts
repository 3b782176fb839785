// The lines of dbt's own report that orchestrators such as Cosmos search for, in dbt's words.
import { hasFailed, type JsonObject, labelOf, maskPasswords, type NodeResult } from "@whorl/core";
import type { SourceChecked } from "@whorl/workspace";
import { seconds } from "./lines.ts";

const COUNTED_AS = {
  success: "pass",
  pass: "pass",
  warn: "warn",
  fail: "error",
  error: "error",
  skipped: "skip",
  "no-op": "noop",
} as const;
const FRESHNESS = { pass: "PASS", warn: "WARN", error: "ERROR STALE", "runtime error": "ERROR" } as const;

/** dbt starts a line with the time in UTC, and some lines are found only with it. */
export function timed(line: string): string {
  return `${new Date().toISOString().slice(11, 19)}  ${line}`;
}

/** An unchanged node has passed. */
export function closingLine(results: readonly NodeResult[]): { text: string; stats: JsonObject } {
  const stats = { pass: 0, warn: 0, error: 0, skip: 0, noop: 0, total: results.length };
  for (const { status } of results) stats[COUNTED_AS[status]]++;
  const { pass, warn, error, skip, noop, total } = stats;
  return { text: `Done. PASS=${pass} WARN=${warn} ERROR=${error} SKIP=${skip} NO-OP=${noop} TOTAL=${total}`, stats };
}

export function faultHeading(result: NodeResult): string {
  const { resource_type: type, name, original_file_path: file } = result.node;
  return `${hasFailed(result) ? "Failure" : "Warning"} in ${type} ${name} (${file})`;
}

/** The line after the heading is read as the whole cause. */
export function faultLines(result: NodeResult): string[] {
  const cause = maskPasswords(result.message ?? result.failure?.message ?? result.status);
  return [faultHeading(result), cause.replace(/\s*\n\s*/g, " ")].map(timed);
}

export function freshnessLine({ source, status, index, total, elapsed }: SourceChecked): string {
  const word = FRESHNESS[status];
  return `${index} of ${total} ${word} freshness of ${labelOf(source)} [${word} in ${seconds(elapsed)}]`;
}
