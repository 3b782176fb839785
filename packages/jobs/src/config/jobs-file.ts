// jobs.yml: each job's steps, what starts it, and where its project comes from.

import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { didYouMean, escapesFolder, type Place, throwAll, WhorlError } from "@whorl/core";
import { type CommandCheck, readCommand, type StepCommand } from "./command.ts";
import { readVariableMap } from "./env-file.ts";
import { type Import, readImports } from "./imports.ts";
import { type Notification, readNotification } from "./notifications.ts";
import { checkTimeZone, type JobSchedule, readSchedule } from "./schedule.ts";
import { readSection, readTextWithPlace, type TextWithPlace, type YamlSection } from "./section.ts";
import { checkDbtVersion, checkHosts, checkName, readDuration, refuse, withPlace } from "./values.ts";

export const JOBS_FILE = "jobs.yml";

/** How often a step that ended in an error is tried again. */
export interface Retries {
  readonly count: number;
  readonly delayMs: number;
}

export interface Job {
  readonly name: string;
  /** The folder that holds jobs.yml. */
  readonly dir: string;
  readonly place: Place;
  readonly steps: readonly [StepCommand, ...StepCommand[]];
  readonly sourceFreshness: boolean;
  readonly generateDocs: boolean;
  readonly schedule: JobSchedule | undefined;
  readonly after: string | undefined;
  readonly timeoutMs: number | undefined;
  readonly retries: Retries;
  readonly notifications: readonly Notification[];
  /** A deployed project. Without this or `repository`, the project is in `dir`. */
  readonly project: string | undefined;
  readonly repository: TextWithPlace | undefined;
  readonly revision: TextWithPlace | undefined;
  readonly projectRoot: string;
  readonly environment: string | undefined;
  readonly envVars: ReadonlyMap<string, TextWithPlace>;
  readonly imports: readonly Import[];
  readonly dbtVersion: string | undefined;
  readonly externalAccess: readonly string[] | undefined;
  readonly writeback: boolean | undefined;
}

const KEYS = [
  ...["name", "description", "steps", "source_freshness", "generate_docs"],
  ...["schedule", "timezone", "after", "timeout", "retries", "retry_delay", "notify"],
  ...["project", "repository", "revision", "project_root"],
  ...["environment", "env_vars", "imports", "dbt_version", "external_access", "writeback"],
];
const CONFLICTS = [
  ["schedule", "after"],
  ["project", "repository"],
  ["project", "project_root"],
  ["repository", "writeback"],
] as const;
const NEEDS = [
  ["revision", "repository"],
  ["timezone", "schedule"],
  ["retry_delay", "retries"],
] as const;
const MOST_RETRIES = 20;
const USUAL_RETRY_DELAY_MS = 30_000;

/** Reports the first fault of every job at once. */
export async function readJobs(folder: string, check: CommandCheck): Promise<Job[]> {
  if (!existsSync(join(folder, JOBS_FILE))) throw new WhorlError("NO_JOBS", `There is no ${JOBS_FILE} in ${folder}.`);
  const dir = realpathSync(folder);
  const sections = readSection(dir, JOBS_FILE).allowing(["version", "jobs"]).sections("jobs");
  const jobs = new Map<string, Job>();
  const errors: WhorlError[] = [];
  for (const section of sections) {
    try {
      const job = await readJob(section, dir, check);
      if (jobs.has(job.name)) section.fail("name", `Two jobs are named '${job.name}'.`);
      jobs.set(job.name, job);
    } catch (error) {
      if (!(error instanceof WhorlError)) throw error;
      errors.push(error);
    }
  }
  throwAll(errors);
  for (const section of sections) section.read("after", () => checkChain(section.required("name").value, jobs));
  return [...jobs.values()];
}

export function findJob(jobs: readonly Job[], name: string): Job {
  const names = jobs.map((job) => job.name);
  return (
    jobs[names.indexOf(name)] ??
    refuse(`There is no job '${name}'.`, didYouMean(name, names) ?? `${JOBS_FILE} has: ${names.join(", ") || "none"}.`)
  );
}

function checkChain(name: string, jobs: ReadonlyMap<string, Job>): void {
  const chain = new Set<string>();
  for (
    let at: string | undefined = name;
    at !== undefined;
    at = (jobs.get(at) ?? findJob([...jobs.values()], at)).after
  ) {
    if (chain.has(at)) refuse(`The jobs wait for each other: ${[...chain, at].join(" after ")}.`);
    chain.add(at);
  }
}

async function readJob(section: YamlSection, dir: string, check: CommandCheck): Promise<Job> {
  const given = section.allowing(KEYS).keys();
  for (const [one, other] of CONFLICTS) {
    if (given.includes(one) && given.includes(other))
      section.fail(other, `A job takes '${one}' or '${other}', not both.`);
  }
  for (const [key, needed] of NEEDS) {
    if (given.includes(key) && !given.includes(needed)) section.fail(key, `'${key}' goes only with '${needed}'.`);
  }
  // Left empty, these would quietly run the job in another environment, or never.
  const empty = ["environment", "schedule", "after", "project", "repository"].find(
    (key) => given.includes(key) && !section.has(key),
  );
  if (empty) section.fail(empty, `'${empty}' has no value.`, "Give it one, or remove the key.");
  const timeZone = section.read("timezone", checkTimeZone);
  const list = <T>(key: string, read: (texts: string[]) => T): T => {
    const texts = section.texts(key).map(({ value }) => value);
    return readTextWithPlace({ value: key, place: section.placeOf(key) }, () => read(texts));
  };
  return {
    name: readTextWithPlace(section.required("name"), checkJobName),
    dir,
    place: section.place,
    steps: await readSteps(section, check),
    sourceFreshness: section.flag("source_freshness") ?? false,
    generateDocs: section.flag("generate_docs") ?? false,
    schedule: section.read("schedule", (text) => readSchedule(text, timeZone)),
    after: section.written("after")?.value,
    timeoutMs: section.read("timeout", readSeconds),
    retries: {
      count: section.read("retries", readRetries) ?? 0,
      delayMs: section.read("retry_delay", readSeconds) ?? USUAL_RETRY_DELAY_MS,
    },
    notifications: section.sections("notify").map(readNotification),
    project: section.read("project", checkName),
    repository: section.written("repository"),
    revision: section.written("revision"),
    projectRoot: section.read("project_root", (path) => checkRoot(path, given.includes("repository"))) ?? "",
    environment: section.written("environment")?.value,
    envVars: readVariableMap(section.section("env_vars")),
    imports: list("imports", readImports),
    dbtVersion: section.read("dbt_version", checkDbtVersion),
    externalAccess: given.includes("external_access") ? list("external_access", checkHosts) : undefined,
    writeback: section.flag("writeback"),
  };
}

async function readSteps(section: YamlSection, check: CommandCheck): Promise<Job["steps"]> {
  const commands: StepCommand[] = [];
  for (const { value, place = section.place } of section.texts("steps")) {
    try {
      if (/^\s*(dbt|whorl)?\s*$/.test(value)) refuse("A step is empty.");
      const command = readCommand(value);
      await check(command);
      commands.push(command);
    } catch (error) {
      throw withPlace(error, place);
    }
  }
  const [first, ...rest] = commands;
  return first ? [first, ...rest] : section.fail("steps", "A job needs at least one step.", 'Add steps: ["build"].');
}

/** A bare number is seconds. */
function readSeconds(text: string): number {
  return readDuration(/^[\d.]+$/.test(text) ? `${text} seconds` : text);
}

function readRetries(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= MOST_RETRIES) return Number(text);
  return refuse(`'retries' must be a whole number up to ${MOST_RETRIES}, not '${text}'.`);
}

function checkJobName(name: string): string {
  return /^\P{Cc}{1,100}$/u.test(name) ? name : refuse("A job's name must be one line of at most 100 characters.");
}

function checkRoot(path: string, cloned: boolean): string {
  if (!cloned || !escapesFolder(path)) return path;
  return refuse("'project_root' must be a folder inside the repository.");
}
