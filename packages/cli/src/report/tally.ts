// The closing count of a command's results. Each result is counted once.
import type { NodeResult } from "@whorl/core";
import { isUnchanged } from "./lines.ts";

export interface Tally {
  readonly PASS: number;
  readonly WARN: number;
  readonly FAIL: number;
  readonly SKIP: number;
  readonly UNCHANGED: number;
  readonly TOTAL: number;
}

const HEADINGS = {
  success: "PASS",
  pass: "PASS",
  "no-op": "PASS",
  warn: "WARN",
  fail: "FAIL",
  error: "FAIL",
  skipped: "SKIP",
} as const;

export function tallyOf(results: readonly NodeResult[]): Tally {
  const tally = { PASS: 0, WARN: 0, FAIL: 0, SKIP: 0, UNCHANGED: 0, TOTAL: results.length };
  for (const result of results) tally[isUnchanged(result) ? "UNCHANGED" : HEADINGS[result.status]]++;
  return tally;
}

export function tallyText(tally: object): string {
  return Object.entries(tally)
    .map(([heading, count]) => `${heading}=${count}`)
    .join("  ");
}
