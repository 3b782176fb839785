// Runs a selection: `on-run-start`, its units, and `on-run-end`.

import { hasFailed, type NodeResult, refusalOf, relationOf } from "@whorl/core";
import type { FingerprintRow } from "@whorl/state";
import type { Session } from "@whorl/warehouse";
import { previewBadRows } from "./checks/bad-rows.ts";
import { endWithholdings } from "./checks/withheld-rows.ts";
import { dropExpired } from "./history/undo-tables.ts";
import { nameOrphans } from "./lifecycle/effects.ts";
import { runUnits } from "./lifecycle/run-units.ts";
import { spentOn } from "./lifecycle/spending.ts";
import { runHooksOf, runOperations } from "./operations.ts";
import type { Request } from "./request.ts";
import { RunResults } from "./run-results.ts";
import { startRun } from "./run-start.ts";
import { linesOf } from "./schedule/clean.ts";
import { Layout } from "./schedule/layout.ts";
import { concurrencyOf } from "./schedule/visit.ts";
import { type Worker, Workers } from "./worker.ts";

/** For upkeep whose failure loses nothing. */
async function tolerating({ emit }: Request, work: Promise<void>): Promise<void> {
  const error = await refusalOf(work);
  if (error) emit({ kind: "log", level: "debug", text: error.message });
}

/** A pass is kept only for rows that have not been written since their version was taken: it may have seen others. */
async function outcomeRows({ request, survey, session }: Worker, { outcomes }: RunResults): Promise<FingerprintRow[]> {
  const ran = outcomes.filter(({ check, passed }) => !passed || check.action.kind !== "skip");
  const read = ran.flatMap(({ check, passed }) => (passed && check.version !== "" && check.read) || []);
  const writes = await survey.writes.ofTables(read, session);
  const found = new Map(read.map((each, at) => [each, writes[at]]));
  return ran.flatMap(({ check, passed }) => {
    const { wereWritten, doubts } = (check.read && found.get(check.read)) ?? {};
    const run = { ...check, doubts, cost: spentOn(request.engine, check.node) };
    return survey.state.outcomeRow(survey.relationIndex.home, run, passed && !wereWritten) ?? [];
  });
}

/** Outcomes are written once, at the end: a build that dies first only has its checks run again. */
async function keepState(worker: Worker, results: RunResults): Promise<void> {
  const { request, survey, session } = worker;
  const outcomes = await outcomeRows(worker, results);
  const { state, relationIndex } = survey;
  const mayWrite = request.invocation.command !== "test" || state.stateOf(relationIndex.home) === "read";
  if (outcomes.length > 0 && mayWrite) {
    await state.prepare(session, relationIndex.home);
    await state.store.append(session, outcomes);
  }
  for (const schema of state.due) if (relationIndex.isOwn(schema)) await state.store.compact(session, schema);
}

/** An earlier form of a function stays for as long as a view calls it, which as a rule is until that view's turn. */
async function dropRetiredFunctions({ request, survey, session }: Worker): Promise<void> {
  const { functions } = survey.relationIndex;
  if (functions.length === 0 || request.invocation.command === "test") return;
  for (const { name, callers } of (await session.dropRetiredFunctions?.(functions.map(relationOf))) ?? []) {
    const text = `An earlier form of the function ${name} is kept, since it is still called by ${callers}. Build or create that again.`;
    request.emit({ kind: "warning", name: "RetiredFunction", text });
  }
}

export type WithSession = (work: (session: Session) => Promise<void>) => Promise<void>;

/** For work that builds nothing. Its sessions have the settings that `on-run-start` made. Gives the hooks' results. */
export async function betweenRunHooks(
  request: Request,
  work: (use: WithSession) => Promise<void>,
): Promise<NodeResult[]> {
  const { survey, preamble, hookResults } = await startRun({ ...request, selected: new Set() });
  return new Workers(request, survey, preamble).during(async (workers) => {
    await work((each) => workers.use(({ session }) => each(session)));
    const endHooks = request.signal.aborted ? [] : runHooksOf(request.project, "on-run-end");
    return [...hookResults, ...(await workers.use((worker) => runOperations(worker, endHooks, [])))];
  });
}

/** Gives a result for every selected node, in the order that they finished. */
export async function execute(asked: Request): Promise<NodeResult[]> {
  const { project, signal, emit } = asked;
  if (asked.selected.size === 0) return [];
  const { survey, preamble, hookResults, clean, scheduled, skipsAll, gating } = await startRun(asked);
  const request = { ...asked, selected: scheduled };
  const layout = new Layout(request, gating);
  const results = new RunResults(request, layout, survey);
  const endHooks = runHooksOf(project, "on-run-end");
  const cleanLines = linesOf([...clean.values()].filter(({ node }) => !scheduled.has(node.unique_id)));
  const total = cleanLines.length + results.lineCount + hookResults.length + endHooks.length;
  emit({ kind: "began", total, concurrency: concurrencyOf(request) });
  for (const result of hookResults) results.announce(result);
  for (const result of hookResults.filter(hasFailed)) results.noteFailure(result.node);
  for (const { result, checks } of cleanLines) results.announce(result, checks);

  const endRun = async (worker: Worker): Promise<void> => {
    await tolerating(request, endWithholdings(worker, results.all));
    await tolerating(request, keepState(worker, results));
    await previewBadRows(worker, results.all);
    await tolerating(request, dropExpired(worker));
    await tolerating(request, dropRetiredFunctions(worker));
    await tolerating(request, nameOrphans(worker, results.all));
    // As in dbt, the hooks are told of an `on-run-start` hook only if it failed.
    const shown = results.all.filter((result) => result.node.resource_type !== "operation" || hasFailed(result));
    for (const result of await runOperations(worker, endHooks, shown)) results.announce(result);
  };
  if (skipsAll) results.skipTheRest();
  await new Workers(request, survey, preamble).during(async (workers) => {
    await runUnits(request, workers, { layout, results, clean });
    if (!signal.aborted || results.failedFast) await tolerating(request, workers.use(endRun));
  });
  return results.all;
}
