// The commands that take up a run which did not succeed. Its steps print none, since theirs would work only in the run's copy.

import { relative } from "node:path";
import { shellWord } from "@whorl/core";
import { connectionWords, joinWords } from "../config/command.ts";
import type { RunPlan } from "../run/plan.ts";
import type { RecordedRun } from "../store/runs.ts";
import type { Findings } from "./findings.ts";

/** With more failed audits than this, to waive them all is no advice. */
const MOST_WAIVERS = 5;

export interface Advice {
  /** What the command is for. */
  readonly to: string;
  /** For the folder that the run was started from. */
  readonly command: string;
}

function commandLine(words: readonly string[]): string {
  return ["whorl", ...words].map(shellWord).join(" ");
}

function showFailures(audit: string, run: RecordedRun, plan: RunPlan): Advice {
  const { source, connection, envVars, baseDir } = plan;
  const show = ["show", "--failures", audit, ...connectionWords({ ...connection, vars: undefined })];
  // Their values may be secret, and a clone is gone with its run.
  if (source.kind === "repository" || envVars.size > 0 || connection.vars !== undefined) {
    return { to: "see the bad rows, with the run's project and variables", command: commandLine(show) };
  }
  const root = relative(baseDir, source.dir);
  const to = "see the bad rows";
  if (source.project === undefined && run.environment === null) {
    return { to, command: commandLine([...show, ...(root ? ["--project-dir", root] : [])]) };
  }
  const project = source.project === undefined ? (root ? ["--project-root", root] : []) : [source.project];
  const settings = ["--environment", run.environment ?? "NO_ENV", "--no-writeback"];
  return { to, command: commandLine(["execute", ...project, ...settings, "--args", joinWords(show)]) };
}

/** `plan` is undefined for a run that was cut off, or could not start. */
export function recoveryOf(run: RecordedRun, { checks }: Findings, plan: RunPlan | undefined): Advice[] {
  if (run.status === "success") return [];
  const failed = checks.filter(({ kind, status }) => kind === "audit" && status === "fail").map(({ name }) => name);
  const rows = plan && failed[0] !== undefined ? [showFailures(failed[0], run, plan)] : [];
  const audits = new Set([...(plan?.waive ?? []), ...failed]);
  const canWaive = failed.length > 0 && audits.size <= MOST_WAIVERS;
  const waivers = [...audits].flatMap((name) => ["--waive", name]);
  if (run.kind !== "job") {
    const flags = waivers.map(shellWord).join(" ");
    return [...rows, ...(canWaive ? [{ to: "accept them, run it again with this in --args", command: flags }] : [])];
  }
  const { target, profile } = (run.trigger === "redirected" && plan?.connection) || {};
  const retry = ["job", "retry", run.name, ...connectionWords({ target, profile })];
  return [
    ...rows,
    { to: run.status === "error" ? "go on, once the cause is mended" : "go on", command: commandLine(retry) },
    ...(canWaive ? [{ to: "go on with the bad rows", command: commandLine([...retry, ...waivers]) }] : []),
  ];
}
