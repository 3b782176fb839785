// What steps write in the scratch copy: kept with the run, and on writeback returned to the project.

import {
  appendFileSync,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { dirname, join, relative } from "node:path";
import type { Environment } from "@whorl/core";
import { isWithin, resolvePath } from "@whorl/core";
import { optionOf, type StepCommand } from "../config/command.ts";
import type { ProjectFolders } from "../config/project-folders.ts";
import { copyFolder, filesUnder } from "./copy.ts";

export interface StepOutput {
  readonly kind: "target" | "logs";
  /** Absolute. */
  readonly folder: string;
  /** The files that the step made or changed, from the folder. */
  readonly files: readonly string[];
}

/** The names that whorl itself gives to what it writes in `target/` and `logs/`, with its drafts and its rotated log. */
const OWN_NAMES = [
  /^(compiled|run|scripts|whorl_cache|rows-[\da-f-]{36})$/,
  /^((semantic_)?manifest|graph_summary|run_results|sources|catalog|whorl_runs)\.json(\.\d+\.tmp)?$/,
  /^((static_)?index\.html|whorl\.log)(\.\d+(\.tmp)?)?$/,
];

/** Takes a path from one of those folders. Any other file there was written by SQL or a script, and is kept like the rest. */
export function isOwnOutput(path: string): boolean {
  return OWN_NAMES.some((pattern) => pattern.test(path.split("/")[0] ?? ""));
}

function stamps(folder: string): Map<string, bigint | undefined> {
  const stampOf = (path: string): bigint | undefined =>
    statSync(join(folder, path), { bigint: true, throwIfNoEntry: false })?.mtimeNs;
  return new Map(filesUnder(folder).map((path) => [path, stampOf(path)]));
}

/** Where a step writes its artifacts and its log. */
export function outputPaths(
  command: StepCommand,
  layout: ProjectFolders,
  env: Environment,
): Record<StepOutput["kind"], string> {
  return {
    target: optionOf(command, "target-path") || env.DBT_ENGINE_TARGET_PATH || env.DBT_TARGET_PATH || layout.target,
    logs: optionOf(command, "log-path") || env.DBT_ENGINE_LOG_PATH || env.DBT_LOG_PATH || layout.logs,
  };
}

/** Call before a step, and call the result after it. An earlier run's files are thus never taken for this one's. */
export function watchOutputs(
  command: StepCommand,
  projectDir: string,
  layout: ProjectFolders,
  env: Environment,
): () => StepOutput[] {
  const paths = outputPaths(command, layout, env);
  const watched = (["target", "logs"] as const).map((kind) => {
    const folder = resolvePath(projectDir, paths[kind]);
    return { kind, folder, before: stamps(folder) };
  });
  return () =>
    watched.map(({ kind, folder, before }) => {
      const files = [...stamps(folder)].filter(([path, stamp]) => stamp !== before.get(path)).map(([path]) => path);
      return { kind, folder, files };
    });
}

function eachFile({ folder, files }: StepOutput, destination: string, copy: (from: string, to: string) => void): void {
  for (const path of files.filter((file) => existsSync(join(folder, file)))) {
    mkdirSync(dirname(join(destination, path)), { recursive: true });
    copy(join(folder, path), join(destination, path));
  }
}

export function keepOutput(output: StepOutput, runFolder: string): void {
  eachFile(output, join(runFolder, output.kind), copyFileSync);
}

/** The same place in the original, for a path in the scratch copy. */
function counterpart(path: string, copy: string, original: string): string | undefined {
  return isWithin(path, copy) ? join(original, relative(copy, path)) : undefined;
}

/** Logs are added to the project's; any other file replaces its namesake in one move. */
export function writeBack(outputs: readonly StepOutput[], copy: string, original: string): void {
  const done = new Set<string>();
  for (const output of outputs) {
    const destination = counterpart(output.folder, copy, original);
    if (!destination) continue;
    eachFile({ ...output, files: output.files.filter(isOwnOutput) }, destination, (from, to) => {
      if (done.has(from)) return;
      done.add(from);
      if (output.kind === "logs") appendFileSync(to, readFileSync(from));
      else {
        copyFileSync(from, `${to}.new`);
        renameSync(`${to}.new`, to);
      }
    });
  }
}

/** Returns what `deps` installed. A link to a local package stays a link, to the original's own. */
export function writeBackPackages(layout: ProjectFolders, copy: string, original: string): void {
  const installed = resolvePath(copy, layout.packages);
  const destination = counterpart(installed, copy, original);
  if (!destination || !existsSync(installed)) return;
  const staged = `${destination}.new`;
  rmSync(staged, { recursive: true, force: true });
  mkdirSync(staged, { recursive: true });
  for (const name of readdirSync(installed)) {
    const path = join(installed, name);
    const link = lstatSync(path).isSymbolicLink() ? readlinkSync(path) : undefined;
    if (link) symlinkSync(counterpart(link, copy, original) ?? link, join(staged, name), "junction");
    else copyFolder(path, join(staged, name));
  }
  rmSync(destination, { recursive: true, force: true });
  renameSync(staged, destination);
  const lock = "package-lock.yml";
  if (existsSync(join(copy, lock))) copyFileSync(join(copy, lock), join(original, lock));
}
