// Renders audits, skips those that have passed on these very rows, and runs the rest together.
import { type Audit, type CheckOutcome, runAudits } from "@whorl/audit";
import { type AuditNode, type Rendered, type ResultEntry, UNCHANGED } from "@whorl/core";
import { asCannotRedirect, type StagedRelations, type SurveyedAudit, surveyAudit } from "@whorl/survey";
import { StatementError } from "@whorl/warehouse";
import { failedEntry } from "../failure.ts";
import { charging } from "../lifecycle/spending.ts";
import { timing } from "../lifecycle/timing.ts";
import type { Worker } from "../worker.ts";
import { deferredNote, subjectOf } from "./subject.ts";

export interface AuditResult {
  readonly node: AuditNode;
  /** These two are absent where it could not be rendered. */
  readonly surveyed?: SurveyedAudit;
  readonly audit?: Audit;
  /** For one that did not pass: the staged rows that its query reads, if any. */
  readonly staged?: StagedRelations;
  readonly outcome: CheckOutcome & Pick<ResultEntry, "code">;
}

export interface AuditOptions {
  /** Whether one that cannot be pointed at staged rows may be left out, to run once those are written. */
  readonly canWait?: boolean;
  /** Whether a hook may have written the rows, which `--empty` then does not hide. */
  readonly afterHooks?: boolean;
  /** The nodes that were just written: an audit that reads one runs, whatever it gave before. */
  readonly written?: ReadonlySet<string>;
  /** What they gave on the staged rows that are now written. */
  readonly known?: ReadonlyMap<AuditNode, AuditResult>;
  /** Those that are known to pass on what was written. */
  readonly proved?: readonly AuditNode[];
}

/** All are rendered before the first runs. That is part of an audit's time only where it takes this many milliseconds. */
const SLOW_SURVEY = 100;

const PASSED: CheckOutcome = { status: "pass", failures: 0 };

export function hasFailedAudit({ outcome }: AuditResult): boolean {
  return outcome.status === "fail" || outcome.status === "error";
}

/** Where no macro of the project's ran, a generic audit is one of the built-ins, which can share a scan. */
async function auditOf(worker: Worker, node: AuditNode, { sql: given, header, reads }: Rendered): Promise<Audit> {
  const { renderer, engine, invocation } = worker.request;
  const sql = await worker.reads.sql(given);
  if (renderer.customMaterialization(node)) {
    const options = { warehouse: worker.watcher.portFor(node) };
    return { node, sql, header, measure: () => renderer.measureAudit(node, given, options) };
  }
  const subject = subjectOf(worker.request, node);
  const isPlain = !invocation.empty && Object.keys(reads.macros).length === 0;
  if (!subject || !isPlain || (subject.resource_type === "source" && subject.whorl.location))
    return { node, sql, header };
  const table = renderer.resolve(subject);
  const rows = (await worker.reads.redirect?.rowsOf(table)) ?? { table };
  const name = "table" in rows ? engine.dialect.name(rows.table) : undefined;
  return { node, sql, header, subject: name, onView: subject.config.materialized === "view" };
}

/** Without transactions, written rows are live, so only an audit that reads none of them can wait for that. */
function canWaitFor({ request: { engine, invocation } }: Worker, error: unknown): boolean {
  const refusal = asCannotRedirect(error);
  return refusal !== undefined && (engine.dialect.traits.hasTransactions || (!refusal.readsRows && !invocation.atomic));
}

/** Inside a transaction, a refused statement is thrown. */
export async function checkAudits(
  worker: Worker,
  nodes: readonly AuditNode[],
  options: AuditOptions = {},
): Promise<AuditResult[]> {
  const { canWait, afterHooks, written, known: before, proved } = options;
  const done: AuditResult[] = [];
  const due: Required<Omit<AuditResult, "outcome" | "staged">>[] = [];
  const outsideWrites = await worker.survey.writes.notice(worker.session);
  const runDue = async (): Promise<void> => {
    const batch = due.splice(0);
    if (!batch[0]) return;
    await worker.actFor(batch[0].node);
    const audits = batch.map(({ audit }) => audit);
    const outcomes = await runAudits(audits, worker.checks, {
      inTransaction: worker.inTransaction,
      onBehalfOf: (sharing, work) =>
        charging(
          worker,
          sharing.map(({ node }) => node),
          work,
        ),
    });
    // Nobody knows which rows they read then, so their passes are kept for none.
    const wasWritten = outsideWrites !== (await worker.session.outsideWrites());
    for (const [index, outcome] of outcomes.entries()) {
      const run = batch[index];
      if (!run) continue;
      const surveyed = wasWritten ? { ...run.surveyed, version: "" } : run.surveyed;
      const staged = outcome.status === "pass" ? undefined : new Map(worker.reads.staged);
      done.push({ ...run, surveyed, staged, outcome });
    }
  };
  for (const node of nodes) {
    const made = worker.watcher.temporaries.count;
    try {
      const surveyOptions = { ...worker.surveyOptions(node), written, afterHooks };
      const surveyed = await timing(worker, [node], () => surveyAudit(worker.survey, node, surveyOptions), SLOW_SURVEY);
      const audit = await auditOf(worker, node, surveyed.rendered);
      const known = proved?.includes(node) ? PASSED : before?.get(node)?.outcome;
      if (known) done.push({ node, surveyed, audit, outcome: { ...known, ...realQuery(known, audit) } });
      else if (surveyed.action.kind !== "skip") due.push({ node, surveyed, audit });
      else
        done.push({ node, surveyed, outcome: { status: "pass", code: UNCHANGED, failures: 0, compiled: audit.sql } });
    } catch (error) {
      if (error instanceof StatementError && worker.inTransaction) throw error;
      if (canWait && canWaitFor(worker, error)) continue;
      done.push({ node, outcome: await failedEntry(worker.request, node, "render", error) });
    }
    // The next audit's template may use the same temporary name.
    if (worker.watcher.temporaries.count > made) await runDue();
  }
  await runDue();
  return done;
}

/** The staging table is gone once it is published, so a warning's query must name the published one. */
function realQuery({ failure }: CheckOutcome, { sql }: Audit): Partial<CheckOutcome> {
  return { compiled: sql, failure: failure && { ...failure, query: sql } };
}

export function auditEntry({ request }: Worker, { node, surveyed, outcome }: AuditResult): ResultEntry {
  if (request.signal.aborted && outcome.status === "error") return { node, status: "skipped", message: "Cancelled" };
  return { node, action: surveyed?.action, note: deferredNote(request, node), ...outcome };
}
