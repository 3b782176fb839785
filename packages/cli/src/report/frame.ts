// The lines that open and close a build's report.
import { type Cost, costFields, costText, hasFailed, type NodeResult, totalCost } from "@whorl/core";
import type { Printer } from "../output/printer.ts";
import { closingLine, faultLines } from "./dbt-lines.ts";
import { counted, grouped, isBystander, isUnchanged, seconds } from "./lines.ts";

type Tally = Readonly<Record<"PASS" | "WARN" | "FAIL" | "SKIP" | "UNCHANGED" | "TOTAL", number>>;

export interface EndedRun {
  readonly results: readonly NodeResult[];
  readonly elapsed: number;
  /** With whorl's own statements. */
  readonly cost?: Cost;
  /** Whether one of its artifacts could not be written. */
  readonly lacksArtifacts?: boolean;
}

const MOST_NAMES = 5;
const HEADINGS = {
  success: "PASS",
  pass: "PASS",
  "no-op": "PASS",
  warn: "WARN",
  fail: "FAIL",
  error: "FAIL",
  skipped: "SKIP",
} as const;

/** Each result is counted once. */
export function tallyOf(results: readonly NodeResult[]): Tally {
  const tally = { PASS: 0, WARN: 0, FAIL: 0, SKIP: 0, UNCHANGED: 0, TOTAL: results.length };
  for (const result of results)
    tally[isUnchanged(result) ? "UNCHANGED" : hasFailed(result) ? "FAIL" : HEADINGS[result.status]]++;
  return tally;
}

export function tallyText(tally: Partial<Tally>): string {
  return Object.entries(tally)
    .map(([heading, count]) => `${heading}=${count}`)
    .join("  ");
}

export function someOf(names: readonly string[]): string {
  const more = names.length - MOST_NAMES;
  return `${names.slice(0, MOST_NAMES).join(", ")}${more > 0 ? ` and ${grouped(more)} more` : ""}`;
}

export function printHeading(printer: Printer, command: string, concurrency: number): void {
  printer.info(`${printer.paint("bold", "Execution")}  whorl ${command}  (concurrency: ${concurrency})`);
  printer.info("");
}

export function printUnchanged(printer: Printer, names: readonly string[]): void {
  printer.info(`Unchanged, so not run: ${someOf(names)}.`);
}

function printCost(printer: Printer, results: readonly NodeResult[], cost: Cost): void {
  const lasts = results.flatMap(({ lastCost }) => lastCost ?? []);
  const saved = totalCost(lasts);
  const unchanged = results.filter(isUnchanged).length;
  const which = lasts.length < unchanged ? `${grouped(lasts.length)} of the` : "The";
  const when = `when ${lasts.length === 1 ? "it" : "they"} last ran`;
  const skipped = saved ? ` ${which} ${counted(unchanged, "unchanged node")} cost ${costText(saved)} ${when}.` : "";
  const data = { ...costFields(cost), ...costFields(saved, "unchanged_") };
  printer.line({ level: "info", name: "RunCost", text: `This run cost ${costText(cost)}.${skipped}`, data });
}

export function printEnding(printer: Printer, run: EndedRun, interruption?: string): void {
  const { results, elapsed, cost } = run;
  const lacksFiles = run.lacksArtifacts || printer.fullLog() !== undefined;
  if (cost) printCost(printer, results, cost);
  const tally = tallyOf(results);
  const { WARN, FAIL } = tally;
  const faults = [FAIL > 0 && counted(FAIL, "failure"), WARN > 0 && counted(WARN, "warning")]
    .filter(Boolean)
    .join(" and ");
  const completed = faults ? `Completed with ${faults}.` : "Completed successfully.";
  const ending = lacksFiles
    ? `Ran to its end${faults && ` with ${faults}`}, but could not write all its files.`
    : completed;
  printer.line({
    level: interruption || lacksFiles ? "error" : "info",
    text: interruption ?? printer.paint(FAIL > 0 || lacksFiles ? "red" : WARN > 0 ? "yellow" : "green", ending),
    name: "EndOfRunSummary",
    data: { num_errors: FAIL, num_warnings: WARN, num_partial_success: 0, keyboard_interrupt: Boolean(interruption) },
  });
  printer.info(`${tallyText(tally)}  (${seconds(elapsed)})`);
  const { text, stats } = closingLine(results);
  printer.event("info", "StatsLine", text, { stats });
  const faulty = results.filter((result) => result.status === "warn" || (hasFailed(result) && !isBystander(result)));
  printer.forPrograms([...faulty.flatMap(faultLines), text]);
}
