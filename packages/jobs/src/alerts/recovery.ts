// The commands that take up a run which did not succeed. Its steps print none, since theirs would work only in the run's copy.

import { relative } from "node:path";
import { shellWord } from "@whorl/core";
import { type ConnectionFlags, connectionOf, connectionWords, joinWords } from "../config/command.ts";
import { FIRST_POSITION, type RunPlan } from "../run/plan.ts";
import { chosenBy } from "../run/variables.ts";
import type { RunSettings } from "../store/run-settings.ts";
import type { RecordedRun, RecordedStep } from "../store/runs.ts";
import type { Findings } from "./findings.ts";

/** With more failed audits than this, to waive them all is no advice. */
const MOST_WAIVERS = 5;

export interface Advice {
  /** What the command is for. */
  readonly to: string;
  /** For the folder that the run was started from. */
  readonly command: string;
}

/** How a run was made. */
export interface RunDetails {
  readonly steps: readonly RecordedStep[];
  readonly settings: RunSettings | undefined;
  /** Undefined for a run that was cut off, or could not start. */
  readonly plan: RunPlan | undefined;
}

function commandLine(words: readonly string[]): string {
  return ["whorl", ...words].map(shellWord).join(" ");
}

/** The target is spelled out, since the reader's shell may choose another. */
function failedConnection(plan: RunPlan, { steps, settings }: RunDetails): ConnectionFlags {
  const position = steps.findLast(({ startedAt }) => startedAt !== null)?.position ?? 0;
  const command = plan.steps[position - FIRST_POSITION]?.command;
  const own = command ? connectionOf(command) : plan.connection;
  return { ...own, ...chosenBy(own, settings?.destination?.variables ?? {}) };
}

function showFailures(audit: string, run: RecordedRun, plan: RunPlan, connection: ConnectionFlags): Advice {
  const { source, envVars, baseDir } = plan;
  const show = ["show", "--failures", audit, ...connectionWords({ ...connection, vars: undefined })];
  // A clone is gone with its run.
  if (source.kind === "repository")
    return { to: "see the bad rows, from a checkout of the project", command: commandLine(show) };
  const root = relative(baseDir, source.dir);
  // Their values may be secret.
  const hasVariables = envVars.size > 0 || connection.vars !== undefined;
  const to = hasVariables ? "see the bad rows (add the run's variables if the project needs them)" : "see the bad rows";
  if (source.project === undefined && run.environment === null) {
    return { to, command: commandLine([...show, ...(root ? ["--project-dir", root] : [])]) };
  }
  const project = source.project === undefined ? (root ? ["--project-root", root] : []) : [source.project];
  const settings = ["--environment", run.environment ?? "NO_ENV", "--no-writeback"];
  return { to, command: commandLine(["execute", ...project, ...settings, "--args", joinWords(show)]) };
}

export function recoveryOf(run: RecordedRun, { checks }: Findings, details: RunDetails): Advice[] {
  if (run.status === "success") return [];
  const { plan, settings } = details;
  const failed = checks.filter(({ kind, status }) => kind === "audit" && status === "fail").map(({ name }) => name);
  const rows =
    plan && failed[0] !== undefined ? [showFailures(failed[0], run, plan, failedConnection(plan, details))] : [];
  const audits = new Set([...(plan?.waive ?? []), ...failed]);
  const canWaive = failed.length > 0 && audits.size <= MOST_WAIVERS;
  const waivers = [...audits].flatMap((name) => ["--waive", name]);
  if (run.kind !== "job") {
    const flags = waivers.map(shellWord).join(" ");
    return [...rows, ...(canWaive ? [{ to: "accept them, run it again with this in --args", command: flags }] : [])];
  }
  const { target, profile } = (settings?.flags ?? {}) as ConnectionFlags;
  const job = [run.name, ...connectionWords({ target, profile })];
  const retry = ["job", "retry", ...job];
  // A retry that fails again may have passed over the fix.
  const hasVars = settings?.lacksVars || settings?.flags.vars !== undefined;
  const startAgain = {
    to: `start again${hasVars ? " (add your --vars)" : ""}, if the fix is in something already built`,
    command: commandLine(["job", "run", ...job]),
  };
  return [
    ...rows,
    { to: run.status === "error" ? "go on, once the cause is mended" : "go on", command: commandLine(retry) },
    ...(canWaive ? [{ to: "go on with the bad rows", command: commandLine([...retry, ...waivers]) }] : []),
    ...(plan?.resumes && run.status === "error" ? [startAgain] : []),
  ];
}
