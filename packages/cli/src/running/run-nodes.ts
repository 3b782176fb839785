// Runs a selection through the executor, with the report on the screen and the artifacts in target/.
import { relative } from "node:path";
import { recordRun, writeRunResults, writeSqlFiles } from "@whorl/artifacts";
import { hasFailed, isHookTemplateFailure, type NodeResult, WhorlError } from "@whorl/core";
import { shellWord } from "../report/failures.ts";
import { Reporter } from "../report/reporter.ts";
import type { Workspace } from "../workspace/index.ts";
import type { Receipt } from "./receipt.ts";
import { checkWaivers } from "./runnable.ts";
import { argsToStore, type StoredRun } from "./stored-run.ts";

const FAILED = 1;
/** dbt's code for a run that was cut short, by Ctrl-C or by a hook's template. */
export const INTERRUPTED = 2;

export function warnNothingToDo(ws: Workspace): void {
  ws.emit({
    kind: "warning",
    name: "NothingToDo",
    text: `Nothing to do: no node that '${ws.invocation.command}' acts on is selected.`,
  });
}

/** Writes the artifacts, and gives the exit code. */
export function conclude(
  ws: Workspace,
  results: readonly NodeResult[],
  stored?: Omit<StoredRun, "invocation">,
): number {
  if (ws.writesJson) writeRunResults(ws.origin, results, argsToStore(ws, stored));
  ws.writeManifest(results);
  writeSqlFiles(ws.origin, results, ws.loaded.cache, ws.hash);
  return results.some(isHookTemplateFailure) ? INTERRUPTED : exitCode(ws, results.some(hasFailed));
}

export function exitCode(ws: Workspace, failed: boolean): number {
  if (ws.context.host.signal.aborted) return INTERRUPTED;
  return failed ? FAILED : 0;
}

/** Only deferral needs the selection again, so only then is it stored. */
export function storedSelection({ invocation }: Workspace, own: ReadonlySet<string>): Pick<StoredRun, "own"> {
  return invocation.defer || invocation.deferTo !== undefined ? { own: [...own] } : {};
}

function retryFlags({ context: { args, host }, project }: Workspace): string {
  const flag = (name: string, from: string, path: string): string => {
    const shown = relative(from, path) || ".";
    return args.text(name) === undefined ? "" : ` --${name} ${shellWord(shown)}`;
  };
  return flag("project-dir", host.cwd, project.dir) + flag("target-path", project.dir, project.targetPath);
}

/** For the nodes that an interrupted run never came to, so that `retry` takes them up. */
export function notStarted({ project }: Workspace, selected: ReadonlySet<string>): NodeResult[] {
  const now = Date.now();
  const nodes = [...selected].flatMap((id) => project.nodes.get(id) ?? []);
  return nodes.map((node) => ({ node, status: "skipped", startedAt: now, finishedAt: now, worker: 0 }));
}

export interface RunOptions {
  /** A retry's first selection. */
  readonly own?: ReadonlySet<string>;
  /** Issued if there turns out to be nothing to do. */
  readonly receipt?: Receipt;
}

export async function runNodes(
  ws: Workspace,
  selected: ReadonlySet<string>,
  { own = selected, receipt }: RunOptions = {},
): Promise<number> {
  const { invocation, project, origin } = ws;
  const { args, host, printer } = ws.context;
  checkWaivers(ws);
  const stored = storedSelection(ws, own);
  if (selected.size === 0) {
    warnNothingToDo(ws);
    return conclude(ws, [], stored);
  }

  const verbose = args.boolean("verbose") ?? false;
  const reporter = new Reporter(printer, { command: invocation.command, project, verbose, retryFlags: retryFlags(ws) });
  ws.listen((event) => reporter.handle(event));
  const [{ execute }] = await Promise.all([import("@whorl/executor"), printer.startSpinner()]);
  const results = await ws
    .request(selected, { own })
    .then(execute)
    .catch((error: unknown) => {
      if (error instanceof WhorlError && error.code === "CANCELLED") return notStarted(ws, selected);
      throw error;
    });
  try {
    await ws.site.closeAhead();
    if (ws.writesJson) recordRun(origin, project, invocation.command, results);
    const code = conclude(ws, results, stored);
    const idle = reporter.idle(results);
    if (idle && code === 0 && !ws.hasReadElsewhere) await receipt?.issue(idle);
    return code;
  } finally {
    // What happened in the warehouse is told even when the disk refuses the artifacts.
    reporter.finish(results, Date.now() - origin.startedAt, host.signal.aborted);
  }
}
