// Runs a job of jobs.yml: its built-in steps, then its own, then its notifications.

import { realpathSync } from "node:fs";
import { join } from "node:path";
import { describeError, resolvePath } from "@whorl/core";
import { connectionOf, connectionWords, type StepCommand } from "./config/command.ts";
import type { Job } from "./config/jobs-file.ts";
import { needsPackages, readProjectFolders } from "./config/project-folders.ts";
import { renderText, sqlOf } from "./config/template.ts";
import { checkDbtVersion, withPlace } from "./config/values.ts";
import { deployedOrigin, depsStep, withRunFlags } from "./execute.ts";
import { notify, webhooksOf } from "./notify.ts";
import { perform, preflight, type RunOutcome, recordFailure } from "./run/perform.ts";
import type { JobStep, RunPlan, Services } from "./run/plan.ts";
import { knownVariables } from "./run/variables.ts";
import { filesWrittenBy } from "./store/kept-files.ts";
import { tryLock } from "./store/lock.ts";
import { type Defaults, getDeployment } from "./store/projects.ts";
import { claimCutOffRuns, type RunSubject } from "./store/runs.ts";
import type { Trigger } from "./store/tables.ts";

export function subjectOf({ dir, name }: Job): RunSubject {
  return { kind: "job", scope: dir, name };
}

/**
 * Gives undefined if the job is running already. A job that cannot start is refused when a person asked for it, and
 * is recorded as a failed run when nobody is watching.
 */
export async function runJob(job: Job, trigger: Trigger, services: Services): Promise<RunOutcome | undefined> {
  const { store } = services;
  const lock = tryLock(store.lockFile("job", join(job.dir, job.name)));
  if (!lock) return undefined;
  let outcome: RunOutcome;
  try {
    await reportCutOffRuns(job, services);
    const plan = await placed(job, checkedPlan(job, services)).catch((error: unknown) => {
      if (trigger === "manual") throw error;
      return describeError(error);
    });
    outcome = await (typeof plan === "string"
      ? recordFailure(subjectOf(job), trigger, plan, services)
      : perform(plan, trigger === "manual" && isRedirected(job, plan, services) ? "redirected" : trigger, services));
  } finally {
    lock.release();
  }
  await notify(job, outcome.run, services);
  return outcome;
}

export async function reportCutOffRuns(job: Job, services: Services): Promise<void> {
  for (const run of await claimCutOffRuns(services.store, subjectOf(job))) {
    services.emit({ type: "run-ended", run, files: filesWrittenBy(services.store, run.id) });
    await notify(job, run, services);
  }
}

async function checkedPlan(job: Job, services: Services): Promise<RunPlan> {
  const { env } = services.host;
  webhooksOf(job, env);
  const { defaults, source, dataDir } = await originOf(job, services);
  const envVars = [...job.envVars].map(([name, { value, place }]): [string, string] => [
    name,
    sqlOf(value) ? value : renderText(value, place, env),
  ]);
  // The packages that were deployed with a project are part of its version.
  const deployed = source.kind === "folder" && source.version !== undefined;
  const plan: RunPlan = {
    subject: subjectOf(job),
    source,
    dataDir,
    baseDir: job.dir,
    fallbackDir: job.dir,
    steps: stepsOf(job, !deployed || needsPackages(source.dir, env)).map((step) => withRunFlags(step, services)),
    connection: connectionOf(withRunFlags({ command: leadingStep(job) }, services).command),
    environment: job.environment ?? defaults.environment,
    envVars: new Map(envVars),
    imports: job.imports,
    dbtVersion: job.dbtVersion ?? (defaults.dbtVersion && checkDbtVersion(defaults.dbtVersion)),
    allowedHosts: job.externalAccess ?? defaults.externalAccess,
    writeback: job.writeback ?? defaults.writeback ?? false,
    timeoutMs: job.timeoutMs,
  };
  await preflight(plan, services);
  return plan;
}

/** Throws what would keep the job from starting. Imports are not looked for, as another job may yet make them. */
export async function checkJob(job: Job, services: Services): Promise<void> {
  await placed(job, checkedPlan({ ...job, imports: [] }, services));
}

function placed<T>(job: Job, work: Promise<T>): Promise<T> {
  return work.catch((error: unknown) => {
    throw withPlace(error, job.place);
  });
}

async function originOf(
  job: Job,
  { host, store }: Services,
): Promise<Pick<RunPlan, "source" | "dataDir"> & { readonly defaults: Defaults }> {
  const { dir, project, repository, revision, projectRoot } = job;
  if (project !== undefined) return deployedOrigin(await getDeployment(store, project), store);
  if (repository) {
    const address = renderText(repository.value, repository.place, host.env);
    // git reads `host:path` and `scheme://…` as remote, and anything else as a path.
    const url = /^[^/\\]{2,}:/.test(address) ? address : resolvePath(dir, address);
    const wanted = revision ? renderText(revision.value, revision.place, host.env) : "HEAD";
    return { source: { kind: "repository", url, revision: wanted, root: projectRoot }, dataDir: dir, defaults: {} };
  }
  readProjectFolders(resolvePath(dir, projectRoot), host.env);
  const folder = realpathSync(resolvePath(dir, projectRoot));
  return { source: { kind: "folder", dir: folder, origin: folder }, dataDir: dir, defaults: {} };
}

/** The step whose target and profile the built-in steps use. `deps` and `clean` count only with a --target. */
function leadingStep({ steps }: Job): StepCommand {
  const namesTarget = (step: StepCommand): boolean => connectionOf(step).target !== undefined;
  return steps.find((step) => !["deps", "clean"].includes(step[0]) || namesTarget(step)) ?? steps[0];
}

/** Whether a typed `--target` or `--profile` replaces the one that the job's steps or its environment name. */
function isRedirected(job: Job, plan: RunPlan, services: Services): boolean {
  // The host's own DBT_TARGET is no part of the job.
  const env = knownVariables(plan, services.host);
  const setByJob = (name: string): string | undefined =>
    env[name] === services.host.env[name] ? undefined : env[name];
  return (["target", "profile"] as const).some((name) =>
    job.steps.some((step) => {
      const variable = name.toUpperCase();
      const own = connectionOf(step)[name] || setByJob(`DBT_ENGINE_${variable}`) || setByJob(`DBT_${variable}`);
      const typed = services.flagsFor?.(step)[name];
      return Boolean(own) && typed !== undefined && typed !== own;
    }),
  );
}

function stepsOf(job: Job, installs: boolean): JobStep[] {
  const { steps, sourceFreshness, generateDocs } = job;
  const connection = connectionOf(leadingStep(job));
  const options = connectionWords(connection);
  const freshness: JobStep = { command: ["source", "freshness", ...options], optional: true };
  const docs: JobStep = { command: ["docs", "generate", ...options], optional: true };
  return [
    { command: ["debug", "--connection", ...options] },
    ...(installs ? [depsStep(connection)] : []),
    ...(sourceFreshness ? [freshness] : []),
    ...steps.map((command) => ({ command })),
    ...(generateDocs ? [docs] : []),
  ];
}
