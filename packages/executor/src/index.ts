// The scheduler, the one lifecycle, and the publisher.

export { readBadRows, withheldFor } from "./checks/bad-rows.ts";
export { compile, previewPython, withWarehouse } from "./compile.ts";
export { betweenRunHooks, execute, type WithSession } from "./execute.ts";
export { forgetHistory } from "./history/forget.ts";
export { namesNode, readRuns } from "./history/reading.ts";
export { operate, operateInline } from "./operations.ts";
export { discardedBy } from "./plan/discards.ts";
export { differencesFromRecords, type Plan, type PlannedNode, plan } from "./plan/plan.ts";
export { mayInclude } from "./plan/stale.ts";
export { publishCopy } from "./publish/copies.ts";
export type { Request } from "./request.ts";
export type { RollbackItem } from "./rollback/items.ts";
export { type RollbackOptions, type RollbackReport, rollBack } from "./rollback/rollback.ts";
export { visit } from "./schedule/visit.ts";
export { type Workers, withWorkers } from "./worker.ts";
