// `whorl job retry`: a new run of a job, which goes on from the step at which its last one stopped.

import { didYouMean, type Environment } from "@whorl/core";
import type { StepFlags } from "./config/command.ts";
import type { Job } from "./config/jobs-file.ts";
import { refuse } from "./config/values.ts";
import { mergeVars } from "./config/vars.ts";
import { asOnlyRun } from "./job.ts";
import { checkedPlan, subjectOf } from "./job-plan.ts";
import { perform, type RunOutcome } from "./run/perform.ts";
import type { JobStep, Resumption, RunPlan, Services } from "./run/plan.ts";
import { TARGET_VARIABLES } from "./run/resume.ts";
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
    const env = saved ? withVariablesOf(saved, services.host.env) : services.host.env;
    const resumed = { ...services, host: { ...services.host, env }, flags: flagsFor(last, saved, services.flags) };
    const fresh = await checkedPlan(job, resumed);
    const resumes = resumptionOf(job, fresh, { runId: last.id, saved, steps: await stepsOf(services.store, last.id) });
    const waive = [services.flags.waive ?? []].flat().map(String);
    const left = fresh.steps.filter((_, at) => !resumes.done.includes(at + 2));
    if (waive.length > 0) checkWaivers(waive, left, nodesOf(services.store, last.id));
    const settings = fresh.settings && { ...fresh.settings, queried: saved?.queried ?? {} };
    return perform(
      { ...fresh, resumes, waive, settings },
      last.trigger === "redirected" ? "redirected" : "retry",
      resumed,
    );
  });
}

function startAgain({ name }: Job): string {
  return `\`whorl job run\` starts ${name} from its first step.`;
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

function withVariablesOf({ variables }: RunSettings, env: Environment): Environment {
  return { ...env, ...Object.fromEntries(TARGET_VARIABLES.map((name) => [name, variables[name]])) };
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

interface EarlierRun {
  readonly runId: number;
  readonly saved: RunSettings | undefined;
  readonly steps: readonly RecordedStep[];
}

/** jobs.yml may have been edited since, but not in the steps that have succeeded. An edited step runs whole. */
function resumptionOf(job: Job, plan: RunPlan, { runId, saved, steps }: EarlierRun): Resumption {
  // The first step fetches the project, and is in no plan.
  const earlier = steps.slice(1).map((step, at) => ({
    position: step.position,
    isDone: step.exitCode === 0 && step.status !== "cancelled",
    isSame: (saved?.titles[at] ?? step.title) === plan.settings?.titles[at],
    planned: plan.steps[at],
  }));
  const changed = earlier.find(({ isDone, isSame }) => isDone && !isSame);
  if (changed)
    refuse(`Step ${changed.position} of ${job.name} has changed since it succeeded in run ${runId}.`, startAgain(job));
  const work = earlier.filter(({ planned }) => planned?.isListed && !FILE_STEPS.includes(planned.command[0]));
  const next = work.find(({ isDone }) => !isDone);
  const done = work.filter(({ isDone }) => isDone).map(({ position }) => position);
  return { runId, done, unfinished: next?.isSame ? next.position : undefined };
}
