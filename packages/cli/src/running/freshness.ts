// Checks the selected sources' freshness, prints each verdict, and writes sources.json.
import { type FreshnessResult, recordRun, writeSources } from "@whorl/artifacts";
import { checkFreshness, hasFreshness } from "@whorl/audit";
import {
  hasFailed,
  isHookTemplateFailure,
  labelOf,
  type NodeResult,
  placeText,
  resolvePath,
  type SourceNode,
} from "@whorl/core";
import { betweenRunHooks, visit, type WithSession } from "@whorl/executor";
import { nodeInfo } from "../report/json-events.ts";
import { counted, numberedLine, seconds } from "../report/lines.ts";
import { tallyText } from "../report/tally.ts";
import type { Workspace } from "../workspace/index.ts";
import { exitCode, INTERRUPTED, warnNothingToDo } from "./run-nodes.ts";

const VERDICTS = {
  pass: { word: "PASS", colour: "green", level: "info" },
  warn: { word: "WARN", colour: "yellow", level: "warn" },
  error: { word: "STALE", colour: "red", level: "error" },
  "runtime error": { word: "ERROR", colour: "red", level: "error" },
} as const;

function ageText(age: number): string {
  if (age < 0) return "loaded in the future";
  const [size, unit] = age >= 2 * 86_400 ? [86_400, "day"] : age >= 2 * 3600 ? [3600, "hour"] : [60, "minute"];
  return `loaded ${counted(Math.floor(age / size), unit)} ago`;
}

function detailOf(freshness: FreshnessResult["freshness"]): string {
  if (freshness.status === "runtime error") return freshness.message;
  return freshness.maxLoadedAt.startsWith("0001") ? "has no rows" : ageText(freshness.ageSeconds);
}

function asNodeResult({ source, freshness, startedAt, finishedAt }: FreshnessResult): NodeResult {
  const status = freshness.status === "pass" || freshness.status === "warn" ? freshness.status : "fail";
  return { node: source, status, message: `Freshness: ${detailOf(freshness)}`, startedAt, finishedAt, worker: 1 };
}

function print(
  { context: { printer } }: Workspace,
  { source, freshness }: FreshnessResult,
  index: number,
  total: number,
): void {
  const { word, colour, level } = VERDICTS[freshness.status];
  const detail = detailOf(freshness);
  const line = { index, total, kind: "source", name: labelOf(source), status: [word, colour], detail } as const;
  const text = numberedLine(line, (tint, words) => printer.paint(tint, words));
  const data = {
    status: freshness.status,
    index,
    total,
    node_info: { ...nodeInfo(source), node_status: freshness.status },
  };
  printer.line({ level, name: "LogFreshnessResult", text, data });
}

interface Checked {
  readonly results: readonly FreshnessResult[];
  /** Of `on-run-start` and `on-run-end`. */
  readonly hooks: readonly NodeResult[];
}

async function checkAll(ws: Workspace, sources: readonly SourceNode[]): Promise<Checked> {
  const { flags, nodes } = ws.project;
  const runsHooks =
    flags.source_freshness_run_project_hooks !== false &&
    [...nodes.values()].some((node) => node.resource_type === "operation");
  const selected = new Set(sources.map((each) => each.unique_id));
  // Nothing is loaded, so under `--defer-sources-to` the selected sources are the other target's too.
  const request = await ws.request(selected, { readOnly: !runsHooks, own: new Set() });
  const { engine, renderer } = request;
  const context = {
    dialect: engine.dialect,
    renderer,
    nodes,
    invocation: ws.invocation,
    emit: ws.emit,
  };
  const results: FreshnessResult[] = [];
  const checkEach = (withSession: WithSession): Promise<void> =>
    visit(request, (source) =>
      withSession(async (session) => {
        if (source.resource_type !== "source") return;
        const startedAt = Date.now();
        const freshness = await checkFreshness(source, { ...context, session });
        const result = { source, freshness, startedAt, finishedAt: Date.now() };
        print(ws, result, results.push(result), sources.length);
      }),
    );
  if (runsHooks) return { results, hooks: await betweenRunHooks(request, checkEach) };
  await checkEach((each) => ws.withSession(each));
  return { results, hooks: [] };
}

export async function runFreshness(ws: Workspace): Promise<number> {
  const { args, host, printer } = ws.context;
  const sources = [...ws.select({ types: ["source"] })]
    .map((id) => ws.project.nodes.get(id))
    .filter((node): node is SourceNode => node?.resource_type === "source" && hasFreshness(node));
  if (sources.length === 0) warnNothingToDo(ws);
  const { results, hooks } = sources.length === 0 ? { results: [], hooks: [] } : await checkAll(ws, sources);
  const broken = hooks.filter(hasFailed);
  for (const { node, failure, message } of broken) {
    printer.error(`${placeText(failure?.place ?? node.whorl)}: ${node.name} failed: ${message}`);
  }
  const output = args.text("output");
  if (output !== undefined) writeSources(ws.origin, results, resolvePath(host.cwd, output));
  else if (ws.writesJson) writeSources(ws.origin, results);
  if (ws.writesJson) recordRun(ws.origin, ws.project, ws.invocation.command, results.map(asNodeResult));
  ws.writeManifest();

  const count = (status: string): number => results.filter(({ freshness }) => freshness.status === status).length;
  const tally = {
    PASS: count("pass"),
    WARN: count("warn"),
    FAIL: count("error") + count("runtime error"),
    TOTAL: results.length,
  };
  printer.info(`\n${tallyText(tally)}  (${seconds(Date.now() - ws.origin.startedAt)})`);
  if (broken.some(isHookTemplateFailure)) return INTERRUPTED;
  return exitCode(ws, tally.FAIL + broken.length > 0 || (tally.WARN > 0 && ws.invocation.auditWarningsFail));
}
