// A target's history, as text and as JSON.
import type { JsonObject } from "@whorl/core";
import type { NodeWrite, PastWrites, RowCounts } from "@whorl/workspace/history";
import { padded, plainText } from "../report/table.ts";

interface History {
  readonly target: string;
  readonly runs: readonly PastWrites[];
}

export function timeText(time: number): string {
  return `${new Date(time).toISOString().slice(0, 19).replace("T", " ")} UTC`;
}

export function rowsText(rows: RowCounts): string {
  const counts = (["added", "changed", "removed"] as const).flatMap((key) => {
    const count = rows[key];
    return count ? `${count.toLocaleString("en")} ${key}` : [];
  });
  return counts.join(", ") || (rows.added === 0 ? "no rows" : "");
}

export function rowsJson({ added, changed, removed }: RowCounts): JsonObject {
  return { rows_added: added ?? null, rows_changed: changed ?? null, rows_removed: removed ?? null };
}

/** The columns are two spaces apart. */
export function indented(rows: readonly (readonly string[])[]): string[] {
  return padded(rows.map((row) => row.map(plainText))).map((row) => `  ${row.join("  ")}`.trimEnd());
}

export function runLine({ id, from, user, commit, command }: PastWrites): string {
  return plainText([id.slice(0, 8), timeText(from), user, commit?.slice(0, 8), command].filter(Boolean).join("  "));
}

function nodeCells({ node, rows, reason, undoUntil }: NodeWrite): string[] {
  return [node, rowsText(rows), reason, undoUntil ? `(undo until ${timeText(undoUntil)})` : ""];
}

export function historyText({ target, runs }: History): string {
  if (runs.length === 0) return `No run that wrote to the target '${target}' is on record.`;
  return runs.map((run) => [runLine(run), ...indented(run.nodes.map(nodeCells))].join("\n")).join("\n\n");
}

export function runJson({ id, from, user, command, commit }: PastWrites): JsonObject {
  return { id, time: new Date(from).toISOString(), user: user ?? null, command, git_commit: commit ?? null };
}

export function historyJson({ target, runs }: History): string {
  const nodeJson = ({ node, relation, reason, rows, undoUntil }: NodeWrite): JsonObject => ({
    ...{ unique_id: node, relation: `${relation.schema}.${relation.identifier}`, reason, ...rowsJson(rows) },
    undo_until: undoUntil ? new Date(undoUntil).toISOString() : null,
  });
  return JSON.stringify(
    { target, runs: runs.map((run) => ({ ...runJson(run), nodes: run.nodes.map(nodeJson) })) },
    null,
    2,
  );
}

export function forgottenText(tables: readonly string[]): string {
  if (tables.length === 0) return "No earlier rows are kept.";
  return `Dropped the earlier rows of ${tables.join(", ")}. The writes so far can no longer be rolled back.`;
}
