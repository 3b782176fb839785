// Runs audits: together where a count is all they need, and else one at a time.
import { type Cell, WhorlError } from "@whorl/core";
import { StatementError } from "@whorl/warehouse";
import { type CheckContext, type CheckOutcome, errored } from "../check.ts";
import { type Audit, failingRows, type Measure, type OnBehalfOf, thresholdsOf } from "./audit.ts";
import { type Count, countTogether } from "./count-together.ts";
import { isCounted, measureOfCount, verdictOf } from "./verdict.ts";

interface RunOptions {
  readonly inTransaction: boolean;
  readonly onBehalfOf?: OnBehalfOf;
}

function measureStatement(audit: Audit, { dialect }: CheckContext): string {
  const { failCalc, warnIf, errorIf } = thresholdsOf(audit.node);
  return [
    `select ${failCalc} as failures, ${failCalc} ${warnIf} as should_warn, ${failCalc} ${errorIf} as should_error`,
    `from (\n${failingRows(audit, dialect)}\n) dbt_internal_test`,
  ].join("\n");
}

function measureOfRows(audit: Audit, rows: readonly (readonly Cell[])[]): Measure {
  const [failures = null, shouldWarn, shouldError] = rows[0] ?? [];
  if (rows.length === 1 && failures !== null && Number.isInteger(Number(failures))) {
    return { failures: Number(failures), shouldWarn: Boolean(shouldWarn), shouldError: Boolean(shouldError) };
  }
  const gave = rows.length === 1 ? String(failures) : `${rows.length} rows`;
  throw new WhorlError("BAD_FAIL_CALC", `fail_calc '${thresholdsOf(audit.node).failCalc}' gave ${gave}`, {
    hint: "It must give one whole number, also when no row fails: coalesce(sum(n), 0), say.",
  });
}

async function runAlone(audit: Audit, context: CheckContext, inTransaction: boolean): Promise<CheckOutcome> {
  const statement = measureStatement(audit, context);
  const executed = audit.header ? [audit.header, statement] : [statement];
  try {
    if (audit.header) await context.session.run(audit.header);
    const rows = audit.measure ? await audit.measure() : (await context.session.query(statement)).rows;
    return { ...verdictOf(audit, measureOfRows(audit, rows), context), executed };
  } catch (error) {
    if (!(error instanceof WhorlError) || (inTransaction && error instanceof StatementError)) throw error;
    return { ...errored(audit.node, "audit", error), executed };
  }
}

/**
 * Gives an outcome for each audit, in order. A refused statement spoils a transaction, so inside one its
 * `StatementError` is thrown; outside, it becomes the outcome of the audit that caused it.
 */
export async function runAudits(
  audits: readonly Audit[],
  context: CheckContext,
  { inTransaction, onBehalfOf = (_audits, work) => work() }: RunOptions,
): Promise<CheckOutcome[]> {
  const counted = audits.filter((audit) => !audit.header && !audit.measure && isCounted(audit.node));
  const counts = await countTogether(counted, { ...context, onBehalfOf }).catch((error: unknown): Map<Audit, Count> => {
    if (inTransaction || !(error instanceof StatementError)) throw error;
    return new Map();
  });
  const outcomes: CheckOutcome[] = [];
  for (const audit of audits) {
    const count = counts.get(audit);
    const outcome = count
      ? { ...verdictOf(audit, measureOfCount(audit.node, count.rows), context), executed: [count.statement] }
      : await onBehalfOf([audit], () => runAlone(audit, context, inTransaction));
    outcomes.push({ ...outcome, compiled: audit.sql });
  }
  return outcomes;
}
