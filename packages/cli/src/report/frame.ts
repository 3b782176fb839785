// The lines that open and close a build's report. Where nothing has changed, they are all of it.
import type { Printer } from "../output/printer.ts";
import { counted, seconds } from "./lines.ts";
import { type Tally, tallyText } from "./tally.ts";

export interface IdleReport {
  readonly command: string;
  readonly concurrency: number;
  readonly unchanged: string;
  readonly tally: Tally;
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

export function reportIdle(printer: Printer, report: IdleReport, elapsed: number): void {
  printHeading(printer, report.command, report.concurrency);
  printUnchanged(printer, report.unchanged);
  printer.info("");
  printEnding(printer, report.tally, elapsed);
}
