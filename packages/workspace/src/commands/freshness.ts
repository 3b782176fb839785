// `source freshness`: checks how long ago each selected source was loaded, and writes sources.json.
import { type FreshnessResult, recordRun, writeSources } from "@whorl/artifacts";
import { checkFreshness, hasFreshness } from "@whorl/audit";
import type { Freshness, NodeResult, SourceNode } from "@whorl/core";
import { betweenRunHooks, visit, type WithSession } from "@whorl/executor";
import type { SourceChecked } from "../call.ts";
import { requestWith } from "../request.ts";
import { deferredRelations } from "../selecting/deferral.ts";
import { select } from "../selecting/select.ts";
import { asNode } from "../warehouse.ts";
import { command, type Workspace } from "../workspace.ts";

export interface FreshnessReport {
  /** A source that is stale, or cannot be checked, has the status `fail`. */
  readonly results: readonly NodeResult[];
  readonly checked: readonly SourceChecked[];
  /** The results of `on-run-start` and `on-run-end`. */
  readonly hooks: readonly NodeResult[];
  readonly warningsFail: boolean;
  readonly elapsed: number;
}

function detailOf(freshness: Freshness): string {
  if (freshness.status === "runtime error") return freshness.message;
  if (freshness.maxLoadedAt.startsWith("0001")) return "has no rows";
  const age = freshness.ageSeconds;
  if (age < 0) return "loaded in the future";
  const [size, unit] = age >= 2 * 86_400 ? [86_400, "day"] : age >= 2 * 3600 ? [3600, "hour"] : [60, "minute"];
  const count = Math.floor(age / size);
  return `loaded ${count.toLocaleString("en")} ${unit}${count === 1 ? "" : "s"} ago`;
}

function asNodeResult({ source, freshness, startedAt, finishedAt }: FreshnessResult): NodeResult {
  const status = freshness.status === "pass" || freshness.status === "warn" ? freshness.status : "fail";
  return { node: source, status, message: `Freshness: ${detailOf(freshness)}`, startedAt, finishedAt, worker: 1 };
}

function warnOfSkippedHooks({ project, emit }: Workspace): void {
  if (project.flags.source_freshness_run_project_hooks !== false) return;
  const hook = [...project.nodes.values()].find((node) => node.resource_type === "operation");
  const text =
    "`source freshness` runs no project hook while source_freshness_run_project_hooks is false, which is deprecated.";
  if (hook) emit({ kind: "warning", name: "SourceFreshnessProjectHooksNotRun", text, place: hook.whorl });
}

function asChecked(
  { source, freshness, startedAt, finishedAt }: FreshnessResult,
  index: number,
  total: number,
): SourceChecked {
  return {
    source,
    status: freshness.status,
    detail: detailOf(freshness),
    index,
    total,
    elapsed: finishedAt - startedAt,
  };
}

/** Gives each source's result, and the hooks'. */
async function checkAll(ws: Workspace, sources: readonly SourceNode[]): Promise<[FreshnessResult[], NodeResult[]]> {
  const results: FreshnessResult[] = [];
  const { flags, nodes } = ws.project;
  const runsHooks =
    flags.source_freshness_run_project_hooks !== false &&
    [...nodes.values()].some((node) => node.resource_type === "operation");
  const selected = new Set(sources.map((each) => each.unique_id));
  const engine = await ws.engine({ readOnly: !runsHooks });
  // Nothing is loaded, so under `--defer-sources-to` the selected sources are the other target's too.
  const request = requestWith(ws, selected, engine, await deferredRelations(ws, []));
  const checkEach = (withSession: WithSession): Promise<void> =>
    visit(request, (source) =>
      withSession(async (session) => {
        if (source.resource_type !== "source") return;
        const startedAt = Date.now();
        const context = { ...request, dialect: engine.dialect, nodes, session };
        const freshness = await asNode(session, source, () => checkFreshness(source, context));
        const result = { source, freshness, startedAt, finishedAt: Date.now() };
        ws.call.emit({ kind: "freshness", ...asChecked(result, results.push(result), sources.length) });
      }),
    );
  if (runsHooks) return [results, await betweenRunHooks(request, checkEach)];
  await checkEach((each) => ws.warehouse.withSession(each));
  return [results, []];
}

/** `output` is a path to write instead of target/sources.json. */
export const sourceFreshness = command(async (ws, output: string | undefined): Promise<FreshnessReport> => {
  const { project, invocation, artifacts } = ws;
  const sources = ws
    .nodes(await select(ws, { types: ["source"] }))
    .filter((node): node is SourceNode => node.resource_type === "source" && hasFreshness(node));
  if (sources.length === 0) ws.warnNothingToDo();
  else warnOfSkippedHooks(ws);
  const [checked, hooks] = sources.length === 0 ? [[], []] : await checkAll(ws, sources);
  const results = checked.map(asNodeResult);
  if (ws.writesJson || output !== undefined) writeSources(artifacts, checked, output);
  if (ws.writesJson) recordRun(artifacts, { project, invocation, results });
  ws.writeManifest();
  return {
    results,
    checked: checked.map((each, at) => asChecked(each, at + 1, sources.length)),
    hooks,
    warningsFail: invocation.auditWarningsFail,
    elapsed: Date.now() - artifacts.startedAt,
  };
});
