// `whorl runs`, `runs show` and `runs retention`: the history of jobs and executions.
import type { Command } from "../command.ts";
import { SCREEN_FLAGS } from "../flags/global.ts";
import { jobsCommand } from "../production/command.ts";
import { JSON_FLAG } from "../production/settings.ts";

const LIMIT = 50;

const list = jobsCommand({
  name: "runs",
  describe: "List past runs of jobs and executions, newest first",
  options: {
    name: { type: "string", aliases: ["job"], describe: "Only the runs of this job or project" },
    status: {
      type: "string",
      choices: ["running", "success", "warn", "error", "cancelled"],
      describe: "Only runs with this status; a run that warned is a success too",
    },
    limit: { type: "integer", min: 1, describe: `How many to list (default ${LIMIT})` },
    ...JSON_FLAG,
  },
  async run({ args, jobs, show, services, print }) {
    const runs = await jobs.recentRuns(services.store, { name: args.name, status: args.status }, args.limit ?? LIMIT);
    print(runs.map(show.runJson), runs.length > 0 ? show.runsText(runs) : "There are no runs.");
  },
});

const showOne = jobsCommand({
  name: "runs show",
  positionals: "<id>",
  describe: "Show a run's steps, timings, logs and artifacts",
  options: JSON_FLAG,
  async run({ args, jobs, show, services, print }) {
    const report = await jobs.reportOn(services.store, args.id);
    print(show.reportJson(report), show.reportText(report));
  },
});

const retention = jobsCommand({
  name: "runs retention",
  describe: "Show or set how much history is kept, and remove the rest",
  options: {
    keep: { type: "integer", min: 1, describe: "Runs to keep of each job or project" },
    days: { type: "integer", min: 1, describe: "Days to keep a run" },
  },
  async run({ args, printer, jobs, services: { store } }) {
    await jobs.setRetention(store, { keep: args.keep, days: args.days });
    const { keep, days } = await jobs.getRetention(store);
    printer.data(`Each job or project keeps ${keep} run(s) for ${days} day(s), and its latest success and failure.`);
    const removed = await jobs.pruneRuns(store);
    if (removed > 0) printer.info(`Removed ${removed} run(s).`);
  },
});

export const runsCommands: readonly Command[] = [list, { ...list, name: "runs list" }, showOne, retention].map(
  (command) => ({ ...command, globals: SCREEN_FLAGS }),
);
