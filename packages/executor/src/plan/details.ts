// What a plan says of a node that may be built, besides why: what cannot be promised, what changed, and what would run.
import { type AuditNode, hooksOf, WhorlError } from "@whorl/core";
import type { Surveyed } from "@whorl/survey";
import { Job } from "../lifecycle/job.ts";
import type { Worker } from "../worker.ts";

export interface Details {
  /** Printed in brackets after the name, as in a build. */
  readonly note?: string;
  readonly caveats: readonly string[];
  /** These only in a verbose plan. What it was last built from is kept as SQL, or where that is private, as its template. */
  readonly previousSql?: string;
  readonly previousTemplate?: string;
  readonly statements?: readonly string[];
}

function caveatsOf({ node, worker, write }: Job): string[] {
  const hooks = [...hooksOf(node, "pre-hook"), ...hooksOf(node, "post-hook")];
  const outside = "A hook with `transaction: false` runs outside the promotion: what it writes is not audited first.";
  const late = "This engine has no transactions: its post-hooks run after its rows are published.";
  const isLate = !worker.request.engine.can.transactions && hooksOf(node, "post-hook").length > 0;
  return [
    ...(hooks.some((hook) => !hook.transaction) ? [outside] : []),
    ...(isLate ? [late] : []),
    ...(write.caveats ?? []),
  ];
}

/** A hook that queries cannot be rendered ahead, and is shown as it is written. */
async function hookStatements({ node, worker, surveyed }: Job, when: "pre-hook" | "post-hook"): Promise<string[]> {
  const statements: string[] = [];
  for (const hook of hooksOf(node, when)) {
    const options = { ...surveyed.options, warehouse: undefined, silent: true };
    const { sql } = await worker.request.renderer.renderText(node, hook.sql, options).catch((error: unknown) => {
      if (error instanceof WhorlError) return hook;
      throw error;
    });
    statements.push(sql);
  }
  return statements;
}

/** Throws what the build would, for a materialization that does not exist, say. */
export async function detailsOf(
  worker: Worker,
  surveyed: Surveyed,
  audits: readonly AuditNode[],
  verbose: boolean,
): Promise<Details> {
  const job = new Job(worker, surveyed, audits);
  const brief = { note: job.write.report?.().note, caveats: caveatsOf(job) };
  if (!verbose) return brief;
  const { state } = worker.survey;
  const row = state.rowOf(surveyed.relation);
  const previous = row && (await state.store.sqlOf(worker.session, row));
  const own = (await job.write.preview?.()) ?? [job.sql];
  const statements = [
    ...(await hookStatements(job, "pre-hook")),
    surveyed.rendered?.header ?? "",
    ...own,
    ...(await hookStatements(job, "post-hook")),
  ];
  return {
    ...brief,
    ...(surveyed.record?.keepsTemplate ? { previousTemplate: previous } : { previousSql: previous }),
    statements: statements.map((sql) => sql.trim()).filter(Boolean),
  };
}
