// The materialization of a cursor or microbatch model.
import { cursorFault, firstStep, writeWindow } from "@whorl/survey";
import { previewDelta } from "../incremental/delta.ts";
import type { Strategy } from "../incremental/strategy.ts";
import type { Job } from "../lifecycle/job.ts";
import type { Write } from "../writes/write.ts";
import { NO_STEP } from "./batch.ts";
import { BatchedWrite } from "./batched.ts";
import { isDeltaAudit, isMendedByHooks } from "./delta-audits.ts";
import { Journal } from "./journal.ts";
import { batchSql, conditionOn, type Run } from "./query.ts";
import { rebuildWrite } from "./rebuild.ts";

/** The first batch's statements. */
async function preview(run: Run): Promise<string[]> {
  const { job, probe, strategy } = run;
  const { plan } = run.journal;
  const { relation, incremental } = job.surveyed;
  const step = firstStep(plan);
  const name = probe.dialect.name(relation);
  if (!incremental) return [`create table ${name} as\n${(await batchSql(run, (step ?? NO_STEP).window)).trim()}`];
  if (!step) return [];
  const sql = await batchSql(run, step.window, relation);
  return previewDelta(job, strategy, sql, await conditionOn(run, name, writeWindow(plan, step.window)));
}

function caveatsOf(job: Job, isRebuild: boolean): string[] {
  const { cursor, node } = job.surveyed;
  const late = job.audits.filter((audit) => !isDeltaAudit(job, audit));
  const isOneWrite = isRebuild || (cursor && !firstStep(cursor)?.left) || (!cursor && !node.config.batch_size);
  if (late.length === 0 || isOneWrite || isMendedByHooks(job)) return [];
  return [
    `Only its last batch can be held back by ${late.map(({ name }) => name).join(", ")}. Set audit_delta: true on an audit that holds row by row.`,
  ];
}

export function cursorWrite(job: Job, strategy: Strategy): Write {
  const { node, surveyed, worker } = job;
  const { request, survey, session } = worker;
  const { cursor: plan, relation, existing, incremental, inputs } = surveyed;
  const isRebuild = existing !== undefined && !incremental;
  const caveats = caveatsOf(job, isRebuild);
  // A plan meets this for a model whose inputs are not there yet, and a build only in a cycle.
  if (!plan) {
    const awaited = inputs.awaited.map(survey.relationIndex.label).join(" and ");
    const fault = cursorFault(node, `its windows depend on ${awaited}, which is built after it`, "Read that with ref.");
    return { caveats, publish: () => Promise.reject(fault) };
  }
  const probe = { node, type: plan.settings.type, session, dialect: request.engine.dialect };
  const journal = new Journal(survey, probe, plan, relation, request.hash(request.invocationId + node.unique_id));
  const run = { job, probe, journal, strategy };
  const write = isRebuild ? rebuildWrite(run) : new BatchedWrite(run);
  return Object.assign(write, { caveats, preview: () => preview(run) });
}
