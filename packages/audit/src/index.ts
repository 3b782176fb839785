// Unit tests, audits, contracts and freshness: the queries and their verdicts.
export { type Audit, failingRows } from "./audits/audit.ts";
export { addsUp, isRowWise } from "./audits/row-wise.ts";
export { runAudits } from "./audits/run-audits.ts";
export { renderWholeRows } from "./audits/whole-rows.ts";
export type { CheckContext, CheckOutcome } from "./check.ts";
export { checkContract, contractFor, definitionsOf } from "./contracts/contract-for.ts";
export { checkFreshness, hasFreshness } from "./freshness.ts";
export { runUnitTest } from "./unit-tests/run-unit-test.ts";
