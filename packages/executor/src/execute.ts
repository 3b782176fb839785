// Runs a selection: `on-run-start`, every unit under one scheduler, and `on-run-end`.
import { hasFailed, type NodeResult, type Relation, relationOf, WhorlError } from "@whorl/core";
import { isBuilt, type Survey } from "@whorl/survey";
import { type Session, STATE_TABLE, StatementError } from "@whorl/warehouse";
import { abandon } from "./lifecycle/abandon.ts";
import { UnitRun } from "./lifecycle/unit-run.ts";
import { runHooksOf, runOperations } from "./operations.ts";
import { withStaleUpstreams } from "./plan/stale.ts";
import { WriteLock } from "./publish/write-lock.ts";
import type { Request } from "./request.ts";
import { RunResults } from "./run-results.ts";
import { Layout } from "./schedule/layout.ts";
import { schedule } from "./schedule/scheduler.ts";
import { concurrencyOf } from "./schedule/visit.ts";
import { openSurvey } from "./surveying.ts";
import { Worker, Workers } from "./worker.ts";

/** For upkeep whose failure loses nothing, or is met again by the node that it concerns. */
async function tolerating({ emit }: Request, work: Promise<void>): Promise<void> {
  await work.catch((error: unknown) => {
    if (!(error instanceof WhorlError)) throw error;
    emit({ kind: "log", level: "debug", text: error.message });
  });
}

/** Every schema of the target, whatever is selected. One that cannot be migrated is still read, so the build goes on. */
async function migrateState({ request, survey: { state, relationIndex }, session }: Worker): Promise<void> {
  for (const schema of [...relationIndex.schemas.filter(relationIndex.isOwn), relationIndex.home]) {
    await state.migrate(session, schema).catch((error: unknown) => {
      if (!(error instanceof StatementError)) throw error;
      const text = `The records that an earlier whorl left in ${schema.schema} may hold values of environment variables, and could not be cleared: ${error.message}\nBuild once as the owner of its ${STATE_TABLE}.`;
      request.emit({ kind: "warning", name: "StateNotMigrated", text });
    });
  }
}

/** The relations that the selection may write. */
function selectedRelations({ selected, project }: Request): Relation[] {
  const nodes = [...selected].flatMap((id) => project.nodes.get(id) ?? []);
  return nodes.filter(isBuilt).flatMap((node) => (node.whorl.isUnnamed ? [] : relationOf(node)));
}

/** Hooks may count on the selected nodes' schemas, as they do in dbt. */
async function prepareSchemas({ request, survey, session }: Worker): Promise<void> {
  const schemas = new Map(selectedRelations(request).map((each) => [request.engine.dialect.schemaKey(each), each]));
  for (const schema of schemas.values()) await tolerating(request, survey.state.prepare(session, schema));
}

interface Start {
  readonly survey: Survey;
  readonly preamble: readonly string[];
  /** What `on-run-start` gave. */
  readonly opening: readonly NodeResult[];
  /** With the stale upstreams, where they were asked for. */
  readonly selected: ReadonlySet<string>;
}

async function start(request: Request): Promise<Start> {
  const session = await request.engine.connect();
  try {
    const worker = new Worker(1, request, await openSurvey(request, session), session);
    await migrateState(worker);
    await prepareSchemas(worker);
    const opening = await runOperations(worker, runHooksOf(request.project, "on-run-start"));
    const preamble = worker.watcher.settings;
    const survey = preamble.length > 0 ? await openSurvey(request, session, preamble) : worker.survey;
    const { selected } = await withStaleUpstreams(request, survey, session);
    return { survey, preamble, opening, selected };
  } finally {
    await session.release();
  }
}

/** Outcomes are written once, at the end: a build that dies first only has its checks run again. */
async function keepState(
  { request, survey: { state, relationIndex }, session }: Worker,
  results: RunResults,
): Promise<void> {
  const mayWrite = request.invocation.command !== "test" || state.stateOf(relationIndex.home) === "read";
  if (results.outcomes.length > 0 && mayWrite) {
    await state.prepare(session, relationIndex.home);
    await state.store.append(session, results.outcomes);
  }
  for (const schema of state.due) if (relationIndex.isOwn(schema)) await state.store.compact(session, schema);
}

export type WithSession = (work: (session: Session) => Promise<void>) => Promise<void>;

/** For work that builds nothing. Its sessions have the settings that `on-run-start` made. Gives the hooks' results. */
export async function betweenRunHooks(
  request: Request,
  work: (use: WithSession) => Promise<void>,
): Promise<NodeResult[]> {
  const { survey, preamble, opening } = await start({ ...request, selected: new Set() });
  const workers = new Workers(request, survey, preamble);
  try {
    await work((each) => workers.use(({ session }) => each(session)));
    const closing = request.signal.aborted ? [] : runHooksOf(request.project, "on-run-end");
    return [...opening, ...(await workers.use((worker) => runOperations(worker, closing, [])))];
  } finally {
    await workers.close();
  }
}

async function writeLastRecords({ emit }: Request, survey: Survey, workers: Workers): Promise<void> {
  const { waitingRecords } = workers;
  if (waitingRecords.count === 0) return;
  await workers
    .use(({ session }) => waitingRecords.write(survey, session))
    .catch((error: unknown) => {
      if (!(error instanceof WhorlError)) throw error;
      const text = `${waitingRecords.count} build record(s) could not be written, so their nodes will be built again: ${error.message}`;
      emit({ kind: "warning", name: "RecordsNotWritten", text: [text, error.hint ?? []].flat().join("\n") });
    });
}

/** Where statements are slow, one lock covers the whole selection, and is held until its last record is written. */
async function runUnits(
  request: Request,
  survey: Survey,
  workers: Workers,
  layout: Layout,
  results: RunResults,
): Promise<void> {
  const { engine, signal } = request;
  const { relationIndex } = survey;
  const { waitingRecords } = workers;
  const session = engine.can.shared && engine.can.slowStatements ? await engine.connect() : undefined;
  const lock = session && new WriteLock(selectedRelations(request), { session });
  for (const id of request.selected) relationIndex.expect(id);
  try {
    await schedule(layout.graph, concurrencyOf(request), async (unit, postpone) => {
      try {
        if (!(await workers.use((worker) => new UnitRun(unit, { layout, results, lock }, worker).run(postpone))))
          return;
      } catch (error) {
        if (!(error instanceof WhorlError)) throw error;
        await abandon(request, layout, results, unit, error);
        for (const { unique_id: id } of unit.members) relationIndex.finish(id);
      }
      results.announceUnit(unit);
      if (waitingRecords.areDue)
        await tolerating(
          request,
          workers.use((worker) => waitingRecords.write(survey, worker.session)),
        );
    });
  } finally {
    if (signal.aborted) engine.resume();
    await writeLastRecords(request, survey, workers).finally(async () => {
      await lock?.release();
      await session?.release();
    });
  }
}

/** Gives a result for every selected node, in the order that they finished. */
export async function execute(asked: Request): Promise<NodeResult[]> {
  const { project, invocation, signal, emit } = asked;
  if (asked.selected.size === 0) return [];
  const { survey, preamble, opening, selected } = await start(asked);
  const request = { ...asked, selected };
  const layout = new Layout(request, invocation.command !== "test");
  const results = new RunResults(request, layout);
  const closing = runHooksOf(project, "on-run-end");
  const total = results.lineCount + opening.length + closing.length;
  emit({ kind: "began", total, concurrency: concurrencyOf(request) });
  for (const result of opening) results.announce(result);
  if (opening.some(hasFailed)) results.noteFailure();

  const isOff = opening.some(hasFailed) && project.flags.skip_nodes_if_on_run_start_fails === true;
  const workers = new Workers(isOff ? { ...request, signal: AbortSignal.abort() } : request, survey, preamble);
  const close = async (worker: Worker): Promise<void> => {
    await tolerating(request, keepState(worker, results));
    const ofNodes = results.all.filter(({ node }) => node.resource_type !== "operation");
    for (const result of await runOperations(worker, closing, ofNodes)) results.announce(result);
  };
  try {
    await runUnits(request, survey, workers, layout, results);
    if (!signal.aborted || results.failedFast) await tolerating(request, workers.use(close));
  } finally {
    await workers.close();
  }
  return results.all;
}
