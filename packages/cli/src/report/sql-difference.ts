// The lines in which two texts of SQL differ.
import { structuredPatch } from "diff";
import type { Paint } from "../output/printer.ts";

export function differenceLines(before: string, after: string, paint: Paint): string[] {
  const options = { context: 2, stripTrailingCr: true };
  const { hunks } = structuredPatch("", "", `${before.trim()}\n`, `${after.trim()}\n`, "", "", options);
  const painted = (line: string): string =>
    line.startsWith(" ") ? line : paint(line.startsWith("+") ? "green" : "red", line);
  return hunks.flatMap(({ newStart, lines }) => [paint("dim", `@@ line ${newStart}`), ...lines.map(painted)]);
}
