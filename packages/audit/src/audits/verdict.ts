// From an audit's count to its status.
import type { AuditNode } from "@whorl/core";
import { type CheckContext, type CheckOutcome, placeOf } from "../check.ts";
import { type Audit, failingRows, type Measure, ROW_COUNT, thresholdsOf } from "./audit.ts";

const COMPARISON = /^\s*(!=|<>|>=|<=|=|>|<)\s*(\d+(?:\.\d+)?)\s*$/;

/** Whether the number of failing rows is all that the verdict needs, so the engine need not be asked for more. */
export function isCounted(node: AuditNode): boolean {
  const { failCalc, warnIf, errorIf } = thresholdsOf(node);
  return failCalc === ROW_COUNT && COMPARISON.test(warnIf) && COMPARISON.test(errorIf);
}

function meets(count: number, condition: string): boolean {
  const [, operator = "", text] = COMPARISON.exec(condition) ?? [];
  const bound = Number(text);
  if (operator === "!=") return count !== bound;
  return operator.includes(count < bound ? "<" : count > bound ? ">" : "=");
}

/** For an audit that `isCounted`. */
export function measureOfCount(node: AuditNode, failures: number): Measure {
  const { warnIf, errorIf } = thresholdsOf(node);
  return { failures, shouldWarn: meets(failures, warnIf), shouldError: meets(failures, errorIf) };
}

export function verdictOf(audit: Audit, measure: Measure, { invocation, dialect }: CheckContext): CheckOutcome {
  const { node } = audit;
  const { failures } = measure;
  const isError = measure.shouldError && String(node.config.severity ?? "error").toLowerCase() === "error";
  if (!isError && !measure.shouldWarn) return { status: "pass", failures: 0 };

  const { warnIf, errorIf } = thresholdsOf(node);
  const fails = isError || invocation.auditWarningsFail;
  const waived = fails && invocation.waive.some((name) => name === node.name || name === node.unique_id);
  const got = `Got ${failures} ${failures === 1 ? "result" : "results"}`;
  const message = `${got}, configured to ${fails ? "fail" : "warn"} if ${isError ? errorIf : warnIf}`;
  return {
    status: fails && !waived ? "fail" : "warn",
    failures,
    message,
    failure: { phase: "audit", message, place: placeOf(node), query: failingRows(audit, dialect) },
    ...(waived && { waived }),
  };
}
