// What comes before a run's first node: migrating state, making schemas, `on-run-start`, copying history, and finding what is clean.
import { hasFailed, type NodeResult, nodesIn, type Relation, refusalOf, relationOf, unlessRefused } from "@whorl/core";
import { isBuilt, readOnlyPort, type Survey } from "@whorl/survey";
import { STATE_TABLE, StatementError } from "@whorl/warehouse";
import { carryHistory } from "./carry-history.ts";
import { refuseObstacles } from "./lifecycle/obstacles.ts";
import { runHooksOf, runOperations } from "./operations.ts";
import { withStaleUpstreams } from "./plan/stale.ts";
import type { Request } from "./request.ts";
import { type CleanNodes, dirtyNodes, findClean, scheduledWith } from "./schedule/clean.ts";
import { hookWriters } from "./schedule/hook-writers.ts";
import type { Gating } from "./schedule/layout.ts";
import { shownByViews } from "./schedule/shown.ts";
import { openSurvey } from "./surveying.ts";
import { Worker, withWorker } from "./worker.ts";

export interface RunStart {
  readonly survey: Survey;
  /** The settings that `on-run-start` made, which every session runs first. */
  readonly preamble: readonly string[];
  readonly hookResults: readonly NodeResult[];
  readonly clean: CleanNodes;
  /** What goes through the scheduler: the selection and any stale upstreams that were asked for, less most that are clean. */
  readonly scheduled: ReadonlySet<string>;
  /** Whether `on-run-start` has failed, and the project says to skip every node then. */
  readonly skipsAll: boolean;
  /** Undefined for a command whose checks hold nothing back. */
  readonly gating: Gating | undefined;
}

/** The relations that the selection may write. */
export function selectedRelations({ selected, project }: Request): Relation[] {
  const nodes = nodesIn(project, selected).filter(isBuilt);
  return nodes.flatMap((node) => (node.whorl.isUnnamed ? [] : relationOf(node)));
}

/** Every schema of the target, whatever is selected. One that cannot be migrated is still read, so the build goes on. */
async function migrateState({ request, survey: { state, relationIndex }, session }: Worker): Promise<void> {
  for (const schema of [...relationIndex.schemas.filter(relationIndex.isOwn), relationIndex.home]) {
    const error = await refusalOf(state.migrate(session, schema), StatementError);
    if (!error) continue;
    const text = `The records that an earlier whorl left in ${schema.schema} may hold values of environment variables, and could not be cleared: ${error.message}\nBuild once as the owner of its ${STATE_TABLE}.`;
    request.emit({ kind: "warning", name: "StateNotMigrated", text });
  }
}

export function startRun(request: Request): Promise<RunStart> {
  return withWorker(request, async (worker) => {
    const { session } = worker;
    const checking = { session, warehouse: readOnlyPort(request.engine.dialect.syntax, session) };
    await refuseObstacles(request, worker.survey, checking);
    await migrateState(worker);
    // Hooks may count on these, as they do in dbt. If one cannot be made, its nodes meet the error again.
    const schemas = new Map(selectedRelations(request).map((each) => [request.engine.dialect.schemaKey(each), each]));
    for (const schema of schemas.values()) await unlessRefused(worker.survey.state.prepare(session, schema));
    const hookResults = await runOperations(worker, runHooksOf(request.project, "on-run-start"));
    const preamble = worker.watcher.settings;
    const survey = preamble.length > 0 ? await openSurvey(request, session, preamble) : worker.survey;
    const { selected } = await withStaleUpstreams(request, survey, session);
    const all = { ...request, selected };
    if (selected.size > request.selected.size) await refuseObstacles(all, survey, checking);
    const skipsAll = hookResults.some(hasFailed) && request.project.flags.skip_nodes_if_on_run_start_fails === true;
    const ready = new Worker(1, all, survey, session);
    if (!skipsAll) await carryHistory(ready);
    for (const id of selected) survey.relationIndex.expect(id);
    const started = { survey, preamble, hookResults, skipsAll };
    const { command, atomic: isAtomic } = request.invocation;
    if (command === "test") return { ...started, clean: new Map(), scheduled: selected, gating: undefined };
    const writers = await hookWriters(all, survey, checking);
    const clean = skipsAll ? new Map() : await findClean(ready, checking);
    const dirty = dirtyNodes(all, clean);
    const gating = { shown: await shownByViews(all, dirty, survey, session), writers, isAtomic };
    const scheduled = scheduledWith(all, dirty, gating);
    const text = `${scheduled.size} of ${selected.size} selected nodes are scheduled. The others are clean.`;
    request.emit({ kind: "log", level: "debug", text });
    return { ...started, clean, scheduled, gating };
  });
}
