// The plan of a job's run: where its project comes from, and its built-in steps around its own.

import { realpathSync } from "node:fs";
import { resolvePath } from "@whorl/core";
import { webhookOf } from "./alerts/notify.ts";
import { connectionOf, connectionWords, onlyFlags, type StepCommand, withFlags } from "./config/command.ts";
import type { Job } from "./config/jobs-file.ts";
import { needsPackages, readProjectFolders } from "./config/project-folders.ts";
import { renderText, sqlOf } from "./config/template.ts";
import { checkDbtVersion, withPlace } from "./config/values.ts";
import { deployedOrigin, depsCommand } from "./execute.ts";
import { settingsOf } from "./run/keep-settings.ts";
import { preflight } from "./run/perform.ts";
import type { JobStep, RunPlan, Services } from "./run/plan.ts";
import { knownVariables } from "./run/variables.ts";
import { type Defaults, getDeployment } from "./store/projects.ts";
import type { RunSubject } from "./store/runs.ts";

export function subjectOf({ dir, name }: Job): RunSubject {
  return { kind: "job", scope: dir, name };
}

async function planOf(job: Job, services: Services): Promise<RunPlan> {
  const { env } = services.host;
  for (const notification of job.notifications) webhookOf(notification, env);
  const { defaults, source, dataDir } = await originOf(job, services);
  const envVars = [...job.envVars].map(([name, { value, place }]): [string, string] => [
    name,
    sqlOf(value) ? value : renderText(value, place, env),
  ]);
  // The packages that were deployed with a project are part of its version.
  const deployed = source.kind === "folder" && source.version !== undefined;
  const steps = stepsOf(job, !deployed || needsPackages(source.dir, env));
  const withRunFlags = (command: StepCommand): StepCommand =>
    withFlags(command, onlyFlags(services.flags, services.flagsOf(command).accepted));
  const plan: RunPlan = {
    subject: subjectOf(job),
    source,
    dataDir,
    baseDir: job.dir,
    fallbackDir: job.dir,
    steps: steps.map((step) => ({ ...step, command: withRunFlags(step.command), written: step.command })),
    connection: connectionOf(withRunFlags(leadingStep(job))),
    environment: job.environment ?? defaults.environment,
    envVars: new Map(envVars),
    imports: job.imports,
    dbtVersion: job.dbtVersion ?? (defaults.dbtVersion && checkDbtVersion(defaults.dbtVersion)),
    allowedHosts: job.externalAccess ?? defaults.externalAccess,
    writeback: job.writeback ?? defaults.writeback ?? false,
    timeoutMs: job.timeoutMs,
    retries: job.retries,
  };
  await preflight(plan, services);
  return { ...plan, settings: settingsOf(plan, services) };
}

/** Throws what would keep the job from starting, with its place in jobs.yml. */
export function checkedPlan(job: Job, services: Services): Promise<RunPlan> {
  return planOf(job, services).catch((error: unknown) => {
    throw withPlace(error, job.place);
  });
}

/** Imports are not looked for, as another job may yet make them. */
export async function checkJob(job: Job, services: Services): Promise<void> {
  await checkedPlan({ ...job, imports: [] }, services);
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
export function isRedirected(job: Job, plan: RunPlan, services: Services): boolean {
  // The host's own DBT_TARGET is no part of the job.
  const env = knownVariables(plan, services.host);
  const setByJob = (name: string): string | undefined =>
    env[name] === services.host.env[name] ? undefined : env[name];
  return (["target", "profile"] as const).some((name) =>
    job.steps.some((step) => {
      const variable = name.toUpperCase();
      const own = connectionOf(step)[name] || setByJob(`DBT_ENGINE_${variable}`) || setByJob(`DBT_${variable}`);
      const typed = services.flags[name];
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
    ...(installs ? [{ command: depsCommand(connection) }] : []),
    ...(sourceFreshness ? [freshness] : []),
    ...steps.map((command) => ({ command, isListed: true })),
    ...(generateDocs ? [docs] : []),
  ];
}
