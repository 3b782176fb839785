// The lines that open and close a build's report. Where nothing has changed, they are all of it.
import type { IdleBuild } from "@whorl/workspace";
import type { Printer } from "../output/printer.ts";
import { counted, grouped, seconds } from "./lines.ts";
import { type Tally, tallyText } from "./tally.ts";

const MOST_NAMES = 5;

export function someOf(names: readonly string[]): string {
  const more = names.length - MOST_NAMES;
  return `${names.slice(0, MOST_NAMES).join(", ")}${more > 0 ? ` and ${grouped(more)} more` : ""}`;
}

export function printHeading(printer: Printer, command: string, concurrency: number): void {
  printer.info(`${printer.paint("bold", "Execution")}  whorl ${command}  (concurrency: ${concurrency})`);
  printer.info("");
}

export function printUnchanged(printer: Printer, names: string): void {
  printer.info(`Unchanged, so not run: ${names}.`);
}

export function printEnding(printer: Printer, tally: Tally, elapsed: number, interruption?: string): void {
  const { PASS, WARN, FAIL, SKIP, UNCHANGED, TOTAL } = tally;
  const faults = [FAIL > 0 && counted(FAIL, "failure"), WARN > 0 && counted(WARN, "warning")]
    .filter(Boolean)
    .join(" and ");
  const ending = faults ? `Completed with ${faults}.` : "Completed successfully.";
  if (interruption) printer.line({ level: "error", text: interruption });
  else printer.info(printer.paint(FAIL > 0 ? "red" : WARN > 0 ? "yellow" : "green", ending));
  const stats = { pass: PASS + UNCHANGED, warn: WARN, error: FAIL, skip: SKIP, total: TOTAL };
  printer.line({
    level: "info",
    name: "StatsLine",
    text: `${tallyText(tally)}  (${seconds(elapsed)})`,
    data: { stats },
  });
}

export function reportIdle(printer: Printer, command: string, build: IdleBuild, elapsed: number): void {
  const { concurrency, names, unchanged, total } = build;
  printHeading(printer, command, concurrency);
  printUnchanged(printer, someOf(names));
  printer.info("");
  printEnding(
    printer,
    { PASS: total - unchanged, WARN: 0, FAIL: 0, SKIP: 0, UNCHANGED: unchanged, TOTAL: total },
    elapsed,
  );
}
