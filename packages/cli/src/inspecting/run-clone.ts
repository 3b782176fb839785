// Clones the selected nodes' relations from another target, and tells of each.
import { basename } from "node:path";
import { readManifest } from "@whorl/artifacts";
import { type DataNode, hasFailed, labelOf, type NodeResult, type Relation, WhorlError } from "@whorl/core";
import { type CopyPublisher, visit, withCopyPublisher } from "@whorl/executor";
import { type Cloned, cloneRelation } from "@whorl/inspect";
import { conclude, notStarted, warnNothingToDo } from "../running/run-nodes.ts";
import { savedRelations } from "../workspace/defer-to-state.ts";
import type { Workspace } from "../workspace/index.ts";
import { type Counterpart, counterparts, type Elsewhere, otherTarget } from "./counterparts.ts";

const PASSED_OVER: Readonly<Partial<Record<Cloned | "shared", string>>> = {
  present: "it is here already; --full-refresh replaces it",
  history: "it holds history; --full-refresh replaces it only when --select names it",
  absent: "there is nothing to clone it from",
  shared: "both targets have the same relation",
};

interface Cloner {
  readonly ws: Workspace;
  readonly use: (work: (publisher: CopyPublisher) => Promise<Cloned>) => Promise<Cloned>;
  readonly source: Elsewhere;
  readonly link: boolean;
}

function sourceOf(ws: Workspace): Elsewhere {
  const { deferTo, deferState, state = "" } = ws.invocation;
  if (deferTo !== undefined) return otherTarget(ws, deferTo);
  const dir = deferState ?? state;
  return { name: basename(dir), relations: savedRelations(ws.project, readManifest(dir)) };
}

/** By its own name, with or without graph operators. A tag, a folder, a wildcard or a relative does not name it. */
function isNamed({ invocation }: Workspace, node: DataNode): boolean {
  const own = [labelOf(node), `${node.package_name}.${labelOf(node)}`];
  const names = node.resource_type === "source" ? own.map((name) => `source:${name}`) : [...own, node.fqn.join(".")];
  const typed = invocation.selector === undefined ? invocation.select.flatMap((words) => words.split(/[\s,]+/)) : [];
  return typed.some((word) => names.includes(word.replace(/^(@|\d*\+)?(fqn:)?|\+\d*$/g, "")));
}

async function cloneOne(
  { ws, source, link }: Cloner,
  { session, state, publish }: CopyPublisher,
  { node, here: to }: Counterpart,
  from: Relation,
): Promise<Cloned> {
  if (node.whorl.isUnnamed) throw new WhorlError("CANNOT_RUN", String(node.whorl.fault), { place: node.whorl });
  await state.prepare(session, to);
  return cloneRelation(session, (await ws.engine()).dialect, {
    node,
    from,
    source: source.name,
    link,
    isNamed: isNamed(ws, node),
    records: state,
    replace: ws.invocation.fullRefresh,
    publish: (kind, sql) => publish({ node, kind, sql, grants: node.config.grants ?? {}, clonedFrom: source.name }),
  });
}

/** As in dbt, a node that is passed over is a success. */
async function attempt(cloner: Cloner, pair: Counterpart): Promise<Pick<NodeResult, "status" | "code" | "message">> {
  const { printer } = cloner.ws.context;
  const { node, there, isShared } = pair;
  try {
    const clone = (from: Relation): Promise<Cloned> =>
      cloner.use((publisher) => cloneOne(cloner, publisher, pair, from));
    const outcome = isShared ? "shared" : there ? await clone(there) : "absent";
    const message = PASSED_OVER[outcome];
    const word = message ? "skipped" : outcome;
    printer.info(`  ${word.padEnd(8)} ${labelOf(node)}${message ? `  (${message})` : ""}`);
    return { status: "success", code: word.toUpperCase(), message };
  } catch (error) {
    if (!(error instanceof WhorlError)) throw error;
    printer.error(`${labelOf(node)}: ${error.message}`);
    return { status: "error", message: error.message };
  }
}

function tally(results: readonly NodeResult[]): string {
  const count = (code: string): number => results.filter((result) => result.code === code).length;
  const [copied, linked, failed] = [count("COPIED"), count("LINKED"), results.filter(hasFailed).length];
  return `${copied} copied, ${linked} linked, ${results.length - copied - linked - failed} skipped, ${failed} failed`;
}

/** `retried` stands for the selection. */
export async function runClone(ws: Workspace, link: boolean, retried?: ReadonlySet<string>): Promise<number> {
  const { invocation, project } = ws;
  const source = sourceOf(ws);
  const engine = await ws.engine();
  const pairs = new Map((await counterparts(ws, source, retried)).map((pair) => [pair.node.unique_id, pair]));
  if (pairs.size === 0) warnNothingToDo(ws);

  const results: NodeResult[] = [];
  const waiting = new Set(pairs.keys());
  const stop = new AbortController();
  const signal = AbortSignal.any([stop.signal, ws.context.host.signal]);
  const selection = { project, invocation, engine, selected: new Set(waiting), signal };
  await withCopyPublisher(await ws.request(new Set(waiting)), (use) =>
    visit(selection, async (node, worker) => {
      const pair = pairs.get(node.unique_id);
      if (!pair) return;
      waiting.delete(node.unique_id);
      const startedAt = Date.now();
      const outcome = await attempt({ ws, use, source, link }, pair);
      results.push({ node, worker, startedAt, finishedAt: Date.now(), ...outcome });
      if (outcome.status === "error" && invocation.failFast) stop.abort();
    }),
  );
  results.push(...notStarted(ws, waiting));
  ws.context.printer.info(`From ${source.name} into ${project.target.name}: ${tally(results)}.`);
  return conclude(ws, results, { link });
}
