// `whorl job retry`: a new run of a job, which goes on from the step at which its last one stopped.

import { createMask, didYouMean, shellWord } from "@whorl/core";
import { type StepFlags, titleOf } from "./config/command.ts";
import type { Job } from "./config/jobs-file.ts";
import { refuse } from "./config/values.ts";
import { mergeVars } from "./config/vars.ts";
import { asOnlyRun } from "./job.ts";
import { checkedPlan, subjectOf } from "./job-plan.ts";
import { hashOfStep } from "./run/keep-settings.ts";
import { perform, type RunOutcome } from "./run/perform.ts";
import { FIRST_POSITION, type JobStep, listedSteps, type Resumption, type RunPlan, type Services } from "./run/plan.ts";
import { knownVariables, targetVariables } from "./run/variables.ts";
import { type ManifestNodes, nodesOf } from "./store/run-manifest.ts";
import { type RunSettings, readSettings } from "./store/run-settings.ts";
import { listRuns, type RecordedRun, type RecordedStep, stepsOf } from "./store/runs.ts";

/** These leave nothing but files in the run's copy, which a later step may need. So they run again. */
const FILE_STEPS = ["deps", "parse", "compile"];

/** Gives undefined if the job is running, and the reason if there is nothing to retry. */
export function retryJob(job: Job, services: Services): Promise<RunOutcome | string | undefined> {
  return asOnlyRun(job, services, async () => {
    const last = await lastRun(job, services);
    if (last.status === "success") return `Nothing to retry: run ${last.id} of ${job.name} succeeded.`;
    const saved = readSettings(services.store, last.id);
    if (!saved && last.trigger === "redirected") refuse(`The target of run ${last.id} was not kept.`, startAgain(job));
    const env = { ...services.host.env, ...(saved && targetVariables(saved.variables)) };
    const resumed = { ...services, host: { ...services.host, env }, flags: flagsFor(last, saved, services.flags) };
    const destination = saved?.destination;
    const fresh = await checkedPlan({ ...job, environment: destination?.environment ?? job.environment }, resumed);
    const steps = await stepsOf(services.store, last.id);
    const listed = saved?.listed ?? listedByTitle(job, fresh, steps, resumed);
    const resumes = resumptionOf(job, fresh, { runId: last.id, listed, steps });
    const waive = [services.flags.waive ?? []].flat().map(String);
    const left = fresh.steps.filter((_, at) => !resumes.done.includes(at + FIRST_POSITION));
    if (waive.length > 0) checkWaivers(waive, left, nodesOf(services.store, last.id));
    const settings = fresh.settings && { ...fresh.settings, queried: saved?.queried ?? {}, destination };
    return perform(
      { ...fresh, resumes, waive, settings },
      last.trigger === "redirected" ? "redirected" : "retry",
      resumed,
    );
  });
}

function startAgain({ name }: Job): string {
  return `To start from the first step: whorl job run ${shellWord(name)}`;
}

/** A mistyped waiver is refused before it becomes a failed run, with its alert. Without a manifest, the step checks it. */
function checkWaivers(waive: readonly string[], left: readonly JobStep[], nodes: ManifestNodes): void {
  if (!left.some(({ command }) => command.includes("--waive"))) refuse("No step that is left takes --waive.");
  const audits = [...nodes].filter(([id]) => id.startsWith("test."));
  const unknown = waive.find((waived) => !audits.some(([id, { name }]) => waived === id || waived === name));
  if (unknown === undefined || nodes.size === 0) return;
  refuse(
    `--waive names '${unknown}', which is no audit of this project.`,
    didYouMean(
      unknown,
      audits.map(([, { name }]) => name),
    ),
  );
}

/** A run in another target than the job's own hides no failure of the job, unless it failed itself. */
async function lastRun(job: Job, { store, flags }: Services): Promise<RecordedRun> {
  const runs = await listRuns(store, subjectOf(job));
  const [latest] = runs;
  if (!latest) return refuse(`${job.name} has not run yet.`, startAgain(job));
  const typed = (["target", "profile"] as const).filter((name) => name in flags);
  if (typed.length === 0) {
    return latest.status === "success" ? (runs.find(({ trigger }) => trigger !== "redirected") ?? latest) : latest;
  }
  const there = runs.find(({ id }) => typed.every((name) => readSettings(store, id)?.[name] === flags[name]));
  const words = typed.map((name) => `--${name} ${flags[name]}`).join(" ");
  return there ?? refuse(`No run of ${job.name} had ${words}.`, "Leave that out: a retry goes on where its run was.");
}

/** The run's own flags, and over them those typed now. A typed target or profile has only chosen the run. */
function flagsFor({ id }: RecordedRun, saved: RunSettings | undefined, typed: StepFlags): StepFlags {
  const { target: _target, profile: _profile, vars, ...others } = typed;
  if (saved?.lacksVars && vars === undefined) {
    refuse(`The --vars of run ${id} were not kept, as they may hold a secret.`, "Give them again.");
  }
  const flags = { ...saved?.flags, ...others };
  return vars === undefined ? flags : { ...flags, vars: mergeVars(flags.vars as string | undefined, String(vars)) };
}

function refuseChanged(job: Job, { position, runId }: RecordedStep): never {
  return refuse(`Step ${position} of ${job.name} has changed since it succeeded in run ${runId}.`, startAgain(job));
}

/** A step that was left out of a retry has exit code 0 too. */
function hasSucceeded(step: RecordedStep): boolean {
  return step.exitCode === 0;
}

/** A run without settings has only its titles to show what it ran. Those of the built-in steps show its target. */
function listedByTitle(
  job: Job,
  plan: RunPlan,
  steps: readonly RecordedStep[],
  { host }: Services,
): RunSettings["listed"] {
  const mask = createMask(knownVariables(plan, host));
  const isSame = (position: number): boolean => {
    const written = plan.steps[position - FIRST_POSITION]?.written;
    return !written || steps[position - 1]?.title === titleOf(written, mask);
  };
  const changed = steps.find((step) => hasSucceeded(step) && !isSame(step.position));
  if (changed) refuseChanged(job, changed);
  return listedSteps(plan).map(({ position, written }) => ({
    position,
    hash: isSame(position) ? hashOfStep(written) : "",
  }));
}

interface EarlierRun {
  readonly runId: number;
  readonly listed: RunSettings["listed"];
  readonly steps: readonly RecordedStep[];
}

/** jobs.yml may have been edited since, but not in the listed steps that have succeeded. An edited step runs whole. */
function resumptionOf(job: Job, plan: RunPlan, { runId, listed, steps }: EarlierRun): Resumption {
  const planned = listedSteps(plan);
  const shift = (planned[0]?.position ?? 0) - (listed[0]?.position ?? 0);
  const done: number[] = [];
  for (const [at, { position, hash }] of listed.entries()) {
    const [step, written] = [steps[position - 1], planned[at]?.written];
    const isSame = written !== undefined && hashOfStep(written) === hash;
    if (written && FILE_STEPS.includes(written[0]) && (isSame || step?.exitCode !== 0)) continue;
    if (!step || !hasSucceeded(step)) return { runId, done, unfinished: isSame ? position + shift : undefined, shift };
    if (!isSame) refuseChanged(job, step);
    done.push(position + shift);
  }
  return { runId, done, unfinished: undefined, shift };
}
