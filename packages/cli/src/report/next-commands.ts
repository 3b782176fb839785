// The commands that a report offers for pasting, with the flags that they need to find the same project and run.
import { relative } from "node:path";
import { type Invocation, type Project, shellWord } from "@whorl/core";
import type { Context } from "../command.ts";

export interface NextCommands {
  /** `waived` are the unique ids of audits. */
  retry(waived?: readonly string[]): string;
  showFailures(audit: string): string;
}

/** Two audits can share a name, and then only the unique id tells them apart. */
function auditWord({ nodes }: Project, id: string): string {
  const name = nodes.get(id)?.name ?? id;
  return shellWord([...nodes.values()].some((other) => other.name === name && other.unique_id !== id) ? id : name);
}

/** By flag, what decides which relations an audit reads, and with what SQL. */
function settingsOf(invocation: Invocation, cwd: string): Record<string, string | boolean | undefined> {
  const { profilesDir, defer, deferState, state } = invocation;
  const near = (path: string | undefined): string | undefined => path && (relative(cwd, path) || ".");
  return {
    "--profiles-dir": profilesDir !== cwd && near(profilesDir),
    "--profile": invocation.profile,
    "--target": invocation.target,
    "--vars": invocation.vars,
    "--defer-to": invocation.deferTo,
    "--defer-sources-to": invocation.deferSourcesTo,
    "--defer": defer,
    "--state": defer && near(deferState ?? state),
    "--favor-state": defer && invocation.favorState,
  };
}

/** Undefined in a step of a job. That runs in a copy of the project, so only its runner knows the commands that work. */
export function nextCommands(
  { args, host, printer }: Pick<Context, "args" | "host" | "printer">,
  project: Project,
  invocation: Invocation,
): NextCommands | undefined {
  if (host.env.WHORL_STEP) return undefined;
  const path = (flag: string, given: string | undefined, from: string, to: string): string[] =>
    given === undefined ? [] : [flag, shellWord(relative(from, to) || ".")];
  const projectDir = path("--project-dir", args.projectDir, host.cwd, project.dir);
  const targetPath = path("--target-path", args.targetPath, project.dir, project.targetPath);
  // A retry finds these in run_results.json. Their values are masked before they are quoted, which may change a secret's text.
  const settings = (): string[] =>
    Object.entries(settingsOf(invocation, host.cwd)).flatMap(([flag, value]) =>
      typeof value === "string" ? [flag, shellWord(printer.secrets.mask(value))] : value ? [flag] : [],
    );
  return {
    showFailures: (id) => ["whorl show --failures", auditWord(project, id), ...projectDir, ...settings()].join(" "),
    retry(waived = []) {
      const waivers = waived.map((id) => `--waive ${auditWord(project, id)}`);
      return ["whorl retry", ...waivers, ...projectDir, ...targetPath].join(" ");
    },
  };
}
