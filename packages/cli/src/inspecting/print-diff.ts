// A comparison of two targets as text, or as Markdown for a pull request.
import { type Cell, type Column, cellText } from "@whorl/core";
import { type Diff, isSame, type RowDiff } from "@whorl/inspect";
import type { NodeDiff, TargetDiff } from "@whorl/workspace/diff";
import { counted, grouped } from "../report/lines.ts";
import { cut, plainText, tableLines } from "../report/table.ts";

interface Sample {
  readonly title: string;
  readonly columns: readonly string[];
  readonly rows: readonly (readonly Cell[])[];
}

const WIDEST_CELL = 200;

function outcome({ diff, error }: NodeDiff, { before }: TargetDiff): string {
  if (!diff) return `not compared: ${error}`;
  const { counts, rows } = diff;
  if (counts.before === undefined) return `new, with ${counted(counts.after, "row")}; ${before} does not have it`;
  if (isSame(diff)) return `the same, ${counted(counts.after, "row")}`;
  const total = `${counts.before === counts.after ? "" : `${grouped(counts.before)} → `}${counted(counts.after, "row")}`;
  if (!rows) return total;
  const kinds = (["added", "removed", "changed"] as const).filter((kind) => rows[kind] > 0);
  const changes = kinds.map((kind) => `${grouped(rows[kind])} ${kind}`).join(", ");
  return `${total}: ${changes || "the same in the columns that both have"}`;
}

function headline(node: NodeDiff, comparison: TargetDiff): string {
  return [outcome(node, comparison), ...(node.caveats ?? []).map((caveat) => `(${caveat})`)].join(" ");
}

function facts({ columns, rows, notes }: Diff): string[] {
  const typed = ({ name, type }: Column): string => `${name}${type ? ` (${type})` : ""}`;
  const listed = (title: string, items: readonly string[] = []): string[] =>
    items.length > 0 ? [`${title}: ${items.join(", ")}`] : [];
  const retyped = columns.retyped.map(
    ({ before, after }) => `${after.name} (${before.type || "none"} → ${after.type || "none"})`,
  );
  const isUnpaired = rows && !rows.key && rows.added > 0 && rows.removed > 0;
  return [
    ...listed("Columns added", columns.added.map(typed)),
    ...listed("Columns removed", columns.removed.map(typed)),
    ...listed(
      "Columns renamed",
      columns.renamed.map(({ before, after }) => `${before.name} → ${after.name}`),
    ),
    ...listed("Types changed", retyped),
    ...listed(
      "Values changed",
      rows?.changedColumns.map(({ name, rows }) => `${name} (${counted(rows, "row")})`),
    ),
    ...listed("Key", rows?.key),
    ...notes,
    ...(isUnpaired ? ["Without a key, a changed row counts as one removed and one added. Name one with --key."] : []),
  ];
}

/** A changed row takes a line for each value that differs, so that a wide table stays readable. */
function changedSample({ columns, key = [], samples }: RowDiff, { before, after }: TargetDiff): Omit<Sample, "title"> {
  const rows = samples.changed.flatMap((row) =>
    row.differing.map((at) => [
      ...key.map((name) => row.after[columns.indexOf(name)] ?? null),
      ...[columns[at], row.before[at], row.after[at]].map((cell) => cell ?? null),
    ]),
  );
  return { columns: [...key, "column", before, after], rows };
}

function samplesOf({ rows }: Diff, comparison: TargetDiff): Sample[] {
  if (!rows) return [];
  const { columns, samples } = rows;
  const title = (word: string, kind: keyof typeof samples): string =>
    `${word} rows${samples[kind].length < rows[kind] ? ` (${samples[kind].length} of ${grouped(rows[kind])})` : ""}`;
  return [
    { title: title("Changed", "changed"), ...changedSample(rows, comparison) },
    { title: title("Added", "added"), columns, rows: samples.added },
    { title: title("Removed", "removed"), columns, rows: samples.removed },
  ].filter((sample) => sample.rows.length > 0);
}

function tally({ nodes, before, after }: TargetDiff): string {
  const same = nodes.filter(({ diff }) => diff && isSame(diff)).length;
  const failed = nodes.filter(({ diff }) => !diff).length;
  const rest = failed > 0 ? `, ${failed} not compared` : "";
  return `${after} against ${before}: ${nodes.length - same - failed} different, ${same} the same${rest}.`;
}

export function diffText(comparison: TargetDiff): string {
  const lines = comparison.nodes.flatMap((node) => {
    const { diff, label } = node;
    const title = plainText(`${label}: ${headline(node, comparison)}`);
    if (!diff || isSame(diff)) return [title];
    const tables = samplesOf(diff, comparison).flatMap((each) => [
      `${each.title}:`,
      ...tableLines(each.columns, each.rows),
    ]);
    return [title, ...[...facts(diff).map(plainText), ...tables].map((line) => `  ${line}`), ""];
  });
  return [...lines, ...(lines.at(-1) ? [""] : []), tally(comparison)].join("\n");
}

/** A value must stay text: no markup, HTML, link or mention. */
function escaped(text: string): string {
  return plainText(text)
    .replace(/[\\`*[\]<>|~&$]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, "\\$&")
    .replace(/@|#(?=\d)/g, "$&&#8203;");
}

function markdownTable({ columns, rows }: Omit<Sample, "title">): string[] {
  const line = (row: readonly Cell[]): string =>
    `| ${row.map((cell) => (cell === null ? "*null*" : escaped(cut(cellText(cell), WIDEST_CELL)))).join(" | ")} |`;
  return [line(columns), `|${" --- |".repeat(columns.length)}`, ...rows.map(line)];
}

export function diffMarkdown(comparison: TargetDiff): string {
  const notable = comparison.nodes.filter(({ diff, caveats }) => !diff || !isSame(diff) || caveats?.length);
  const summary = { columns: ["Node", "Rows"], rows: notable.map((node) => [node.label, headline(node, comparison)]) };
  const sections = notable.flatMap(({ label, diff }) => {
    if (diff?.counts.before === undefined || isSame(diff)) return [];
    const points = facts(diff).map((fact) => `- ${escaped(fact)}`);
    const tables = samplesOf(diff, comparison).flatMap((each) => ["", `${each.title}:`, "", ...markdownTable(each)]);
    return ["", `### ${escaped(label)}`, ...(points.length > 0 ? ["", ...points] : []), ...tables];
  });
  const overview = notable.length > 0 ? ["", ...markdownTable(summary)] : [];
  return ["## Data diff", "", escaped(tally(comparison)), ...overview, ...sections].join("\n");
}
