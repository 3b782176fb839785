// Keeps an audit's failing rows in the warehouse, as a table or a view.
import { type Audit, failingRows } from "@whorl/audit";
import { nodeFault, relationOf, storesFailures } from "@whorl/core";
import { failedEntry } from "../failure.ts";
import { publishCopy } from "../publish/copies.ts";
import type { Worker } from "../worker.ts";
import type { AuditResult } from "./audits.ts";

/** Replaces what the last run stored. */
async function store(worker: Worker, audit: Audit): Promise<void> {
  const { session, survey, request } = worker;
  const { node } = audit;
  const kind = node.config.store_failures_as ?? "table";
  if (kind !== "table" && kind !== "view") {
    const hint = "Use table, view or ephemeral.";
    throw nodeFault(node, "BAD_CONFIG", `store_failures_as cannot be '${kind}'`, hint);
  }
  await survey.state.prepare(session, relationOf(node));
  if (audit.header) await session.run(audit.header);
  const unlock = await session.lock([relationOf(node)]);
  await publishCopy(worker, { node, kind, sql: failingRows(audit, request.engine.dialect) }).finally(unlock);
}

/** Stores the failing rows of those that ask for it. Call it outside a transaction. */
export async function withStoredFailures(worker: Worker, checked: readonly AuditResult[]): Promise<AuditResult[]> {
  const { request } = worker;
  const all: AuditResult[] = [];
  for (const each of checked) {
    const { node, audit, outcome } = each;
    if (!audit || outcome.status === "error" || !storesFailures(node, request.invocation)) {
      all.push(each);
      continue;
    }
    const query = `select * from ${request.engine.dialect.name(relationOf(node))}`;
    const update = await store(worker, audit).then(
      () => ({ failure: outcome.failure && { ...outcome.failure, query } }),
      (error: unknown) => failedEntry(request, node, "audit", error),
    );
    all.push({ ...each, outcome: { ...outcome, ...update } });
  }
  return all;
}
