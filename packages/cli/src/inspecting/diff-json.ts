// A comparison of two targets, for machines.
import { type Cell, type Column, cellText } from "@whorl/core";
import { type Diff, isSame, type RowDiff } from "@whorl/inspect";
import type { TargetDiff } from "@whorl/workspace/diff";

/** What a JSON number cannot hold exactly is text. */
function jsonCell(cell: Cell = null): Cell {
  const isExact = cell === null || typeof cell === "boolean" || (typeof cell === "number" && Number.isFinite(cell));
  return isExact ? cell : cellText(cell);
}

function rowsJson({ columns, key, added, removed, changed, changedColumns, samples }: RowDiff): object {
  const named = (row: readonly Cell[]): object =>
    Object.fromEntries(columns.map((name, at) => [name, jsonCell(row[at])]));
  return {
    key: key ?? null,
    added,
    removed,
    changed,
    changed_columns: Object.fromEntries(changedColumns.map(({ name, rows }) => [name, rows])),
    samples: {
      added: samples.added.map(named),
      removed: samples.removed.map(named),
      changed: samples.changed.map(({ before, after }) => ({ before: named(before), after: named(after) })),
    },
  };
}

function nodeJson(diff: Diff): object {
  const { counts, columns, rows, notes } = diff;
  const typed = ({ name, type }: Column): object => ({ name, type });
  return {
    status: counts.before === undefined ? "new" : isSame(diff) ? "same" : "different",
    row_counts: { before: counts.before ?? null, after: counts.after },
    columns: {
      added: columns.added.map(typed),
      removed: columns.removed.map(typed),
      renamed: columns.renamed.map(({ before, after }) => ({ before: before.name, after: after.name })),
      retyped: columns.retyped.map(({ before, after }) => ({
        name: after.name,
        before: before.type,
        after: after.type,
      })),
    },
    rows: rows ? rowsJson(rows) : null,
    notes,
  };
}

export function diffJson({ before, after, nodes }: TargetDiff): string {
  const listed = nodes.map(({ id, label, diff, error, caveats = [] }) => ({
    unique_id: id,
    name: label,
    caveats,
    ...(diff ? nodeJson(diff) : { status: "error", error }),
  }));
  return JSON.stringify({ version: 1, target: after, against: before, nodes: listed }, null, 2);
}
