// A node's result as it is remembered: in words, without secrets, and without rows of the warehouse.
import {
  type Cell,
  cellText,
  type Failure,
  type Mask,
  type NodeResult,
  type PastResult,
  type Project,
  type RowDifference,
  type RowSample,
  reasonText,
  sourceLineAt,
} from "@whorl/core";

const MOST_ROWS = 20;
const LONGEST_CELL = 200;
const KEEPS_ROWS: readonly unknown[] = ["validate", "spare", "keep"];

export interface RecordContext {
  readonly project: Project;
  readonly mask: Mask;
  /** Whether a query's rows come from its own text alone. Without it, none is taken to. */
  readonly isSelfContained?: (sql: string) => boolean;
}

function keptText(cell: Cell, mask: Mask): string | null {
  if (cell === null) return null;
  const text = mask(cellText(cell));
  return text.length > LONGEST_CELL ? `${text.slice(0, LONGEST_CELL)}…` : text;
}

/** A model may name a table without `ref`, and a fixture in SQL may read one. */
function differenceOf(
  { node, executed = [] }: NodeResult,
  { columns, missing, unexpected }: NonNullable<Failure["difference"]>,
  { mask, isSelfContained }: RecordContext,
): RowDifference {
  const isMadeUp = executed.length > 0 && executed.every((sql) => isSelfContained?.(sql));
  const isListed = node.resource_type === "unit_test" && typeof node.expect.rows !== "string";
  const sample = (rows: typeof missing, isShown: boolean): RowSample => ({
    count: rows.length,
    rows: isShown ? rows.slice(0, MOST_ROWS).map((row) => row.map((cell) => keptText(cell, mask))) : undefined,
  });
  return {
    columns: columns.map((name) => mask(name)),
    expected: sample(missing, isMadeUp || isListed),
    actual: sample(unexpected, isMadeUp),
  };
}

function failureDetails(result: NodeResult, failure: Failure, context: RecordContext): Partial<PastResult> {
  const { project, mask } = context;
  const { phase, place, message, hint, kept, query, audits, difference } = failure;
  const source = sourceLineAt(project, place);
  return {
    phase,
    place: place && { file: place.file, line: place.line },
    sourceLine: source && mask(source.text),
    message: mask(message),
    hint: hint && mask(hint),
    kept: kept && mask(kept),
    query: query && mask(query),
    audits,
    waived: result.waived,
    difference: difference && differenceOf(result, difference, context),
  };
}

export function pastResult(result: NodeResult, context: RecordContext): PastResult {
  const { node, status, code, message, startedAt, finishedAt, worker, spans, action, failure } = result;
  const { mask } = context;
  const plain: PastResult = {
    id: node.unique_id,
    status,
    code,
    startedAt,
    finishedAt,
    worker,
    spans,
    reasons: action?.reasons.map((reason) => mask(reasonText(reason))),
    message: message && mask(message),
    wroteNothing: (action && "write" in action && KEEPS_ROWS.includes(action.write)) || undefined,
  };
  return failure ? { ...plain, ...failureDetails(result, failure, context) } : plain;
}
