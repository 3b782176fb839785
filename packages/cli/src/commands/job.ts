// `whorl job run`, `retry`, `serve`, `list` and `cancel`: the jobs of jobs.yml.
import { shellWord, WhorlError } from "@whorl/core";
import type { Job } from "@whorl/jobs";
import type { Command } from "../command.ts";
import { FOLDER_FLAGS } from "../flags/global.ts";
import { jobsCommand } from "../production/command.ts";
import { JSON_FLAG, RETRY_FLAGS, STEP_FLAGS } from "../production/settings.ts";

function startText({ schedule, after }: Job): string {
  return schedule?.text ?? (after === undefined ? "by hand" : `after ${after}`);
}

function alreadyRunning({ name }: Job): never {
  throw new WhorlError("ALREADY_RUNNING", `${name} is already running.`, {
    hint: `Wait for it, or end it with \`whorl job cancel ${shellWord(name)}\`.`,
  });
}

const run = jobsCommand({
  name: "job run",
  positionals: "<name>",
  describe: "Run a job of jobs.yml now",
  options: STEP_FLAGS,
  async run({ args, jobs, services }) {
    const job = jobs.findJob(await jobs.readJobs(services.host.cwd, services.checkCommand), args.name);
    return ((await jobs.runJob(job, "manual", services)) ?? alreadyRunning(job)).exitCode;
  },
});

const retry = jobsCommand({
  name: "job retry",
  positionals: "<name>",
  describe: "Go on from the step at which a job's last run failed",
  options: RETRY_FLAGS,
  async run({ args, printer, jobs, services }) {
    const job = jobs.findJob(await jobs.readJobs(services.host.cwd, services.checkCommand), args.name);
    const outcome = (await jobs.retryJob(job, services)) ?? alreadyRunning(job);
    if (typeof outcome !== "string") return outcome.exitCode;
    printer.info(outcome);
    return 0;
  },
});

const serve = jobsCommand({
  name: "job serve",
  describe: "Run the jobs of jobs.yml as they come due, until stopped",
  options: STEP_FLAGS,
  async run({ printer, jobs, services }) {
    await new jobs.JobServer(services).serve((loaded) => {
      const served = loaded.filter(({ schedule, after }) => schedule || after);
      const list = served.map((job) => `${job.name} (${startText(job)})`).join(", ");
      printer.info(list ? `Serving ${list}.` : "No job has a 'schedule' or an 'after' yet. Watching jobs.yml.");
    });
  },
});

const list = jobsCommand({
  name: "job list",
  describe: "List the jobs of jobs.yml, with the last and next run of each",
  options: JSON_FLAG,
  globals: FOLDER_FLAGS,
  async run({ jobs, show, services, print }) {
    const states = await jobs.jobStates(services, Date.now());
    const json = states.map(({ job, last, next }) => ({
      name: job.name,
      schedule: job.schedule?.text ?? null,
      after: job.after ?? null,
      last_run: last ? show.runJson(last) : null,
      next_due: next === undefined ? null : show.timeText(next),
    }));
    const rows = states.map(({ job, last, next }) => [
      job.name,
      startText(job),
      last ? `${last.id}: ${jobs.statusName(last)}, ${show.timeText(last.startedAt)}` : "never",
      next === undefined ? "" : show.timeText(next),
    ]);
    print(json, show.aligned([["NAME", "STARTS", "LAST RUN", "NEXT DUE"], ...rows]));
  },
});

const cancel = jobsCommand({
  name: "job cancel",
  positionals: "<run>",
  describe: "Stop a run, given its id or the name of its job or deployed project",
  options: {},
  globals: FOLDER_FLAGS,
  async run({ args, printer, jobs, services }) {
    for (const ended of await jobs.cancel(args.run, services)) {
      printer.info(`Run ${ended.id} of ${ended.name}: ${jobs.statusName(ended)}.`);
    }
  },
});

export const jobCommands: readonly Command[] = [run, retry, serve, list, cancel];
