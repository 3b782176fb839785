// The commands that a report offers for pasting, with the flags that they need to find the same project and run.
import { relative } from "node:path";
import type { Project } from "@whorl/core";
import type { Context } from "../command.ts";

export interface NextCommands {
  /** `waived` are the unique ids of audits. */
  retry(waived?: readonly string[]): string;
}

/** For a command that the user is to paste. */
export function shellWord(text: string): string {
  if (/^[\w./\\:-]+$/.test(text)) return text;
  // Windows knows only double quotes, but other shells expand these inside them.
  return !/["$`!]/.test(text) ? `"${text}"` : `'${text.replaceAll("'", "'\\''")}'`;
}

/** Two audits can share a name, and then only the unique id tells them apart. */
function auditWord({ nodes }: Project, id: string): string {
  const name = nodes.get(id)?.name ?? id;
  return shellWord([...nodes.values()].some((other) => other.name === name && other.unique_id !== id) ? id : name);
}

/** Undefined in a step of a job. That runs in a copy of the project, so only its runner knows the commands that work. */
export function nextCommands(
  { args, host }: Pick<Context, "args" | "host">,
  project: Project,
): NextCommands | undefined {
  if (host.env.WHORL_STEP) return undefined;
  const path = (flag: string, given: string | undefined, from: string, to: string): string[] =>
    given === undefined ? [] : [flag, shellWord(relative(from, to) || ".")];
  const projectDir = path("--project-dir", args.projectDir, host.cwd, project.dir);
  const targetPath = path("--target-path", args.targetPath, project.dir, project.targetPath);
  return {
    retry(waived = []) {
      const waivers = waived.map((id) => `--waive ${auditWord(project, id)}`);
      return ["whorl retry", ...waivers, ...projectDir, ...targetPath].join(" ");
    },
  };
}
