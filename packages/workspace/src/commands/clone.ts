// `clone`: copies or links the selected nodes' relations from another target.
import { basename } from "node:path";
import { readManifest } from "@whorl/artifacts";
import { badUsage, type DataNode, labelOf, type NodeResult, type Relation, WhorlError } from "@whorl/core";
import { type CopyPublisher, visit, withCopyPublisher } from "@whorl/executor";
import { type Cloned, cloneRelation } from "@whorl/inspect";
import type { CommandResult } from "../call.ts";
import {
  type Counterpart,
  counterparts,
  type OtherTarget,
  otherTarget,
  STORED_TYPES,
} from "../inspecting/counterparts.ts";
import { orError } from "../or-error.ts";
import { requestWith } from "../request.ts";
import { notStarted } from "../running/run-nodes.ts";
import { writeArtifacts } from "../running/stored-run.ts";
import { savedRelations } from "../selecting/deferral.ts";
import { select } from "../selecting/select.ts";
import { command, type Workspace } from "../workspace.ts";

const PASSED_OVER: Readonly<Partial<Record<Cloned | "shared", string>>> = {
  present: "it is here already; --full-refresh replaces it",
  history: "it holds history; --full-refresh replaces it only when --select names it",
  absent: "there is nothing to clone it from",
  shared: "both targets have the same relation",
};

interface Cloner {
  readonly ws: Workspace;
  readonly use: (work: (publisher: CopyPublisher) => Promise<Cloned>) => Promise<Cloned>;
  readonly source: OtherTarget;
  readonly link: boolean;
}

function sourceOf(ws: Workspace): OtherTarget {
  const { deferTo, deferState, state } = ws.invocation;
  if (deferTo !== undefined) return otherTarget(ws, deferTo);
  const dir = deferState ?? state;
  if (dir === undefined)
    throw badUsage(
      "'clone' needs something to clone from.",
      "Add --from TARGET, or --state with its manifest's folder.",
    );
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
  const { there, isShared } = pair;
  const clone = (from: Relation): Promise<Cloned> => cloner.use((publisher) => cloneOne(cloner, publisher, pair, from));
  const outcome = isShared ? "shared" : there ? await orError(clone(there)) : "absent";
  if (outcome instanceof WhorlError) return { status: "error", message: outcome.message };
  const message = PASSED_OVER[outcome];
  return { status: "success", code: message ? "SKIPPED" : outcome.toUpperCase(), message };
}

export async function runClone(ws: Workspace, link: boolean, selected: ReadonlySet<string>): Promise<CommandResult> {
  const { invocation, project } = ws;
  const source = sourceOf(ws);
  const engine = await ws.engine();
  const pairs = new Map((await counterparts(ws, source, selected)).map((pair) => [pair.node.unique_id, pair]));
  if (pairs.size === 0) ws.warnNothingToDo();

  const results: NodeResult[] = [];
  const waiting = new Set(pairs.keys());
  const stop = new AbortController();
  const signal = AbortSignal.any([stop.signal, ws.call.signal]);
  const request = requestWith(ws, new Set(waiting), engine, ws.renderer(new Set(waiting), new Map()));
  await withCopyPublisher(request, (use) =>
    visit({ ...request, signal }, async (node, worker) => {
      const pair = pairs.get(node.unique_id);
      if (!pair) return;
      waiting.delete(node.unique_id);
      const startedAt = Date.now();
      const outcome = await attempt({ ws, use, source, link }, pair);
      const result = { node, worker, startedAt, finishedAt: Date.now(), ...outcome };
      results.push(result);
      ws.call.emit({ kind: "cloned", result });
      if (outcome.status === "error" && invocation.failFast) stop.abort();
    }),
  );
  results.push(...notStarted(ws, waiting));
  writeArtifacts(ws, results, { link });
  return { kind: "clone", results, from: source.name, into: project.target.name };
}

/** `link` makes views of tables, instead of copies. */
export const clone = command(async (ws, link: boolean = false) =>
  runClone(ws, link, await select(ws, { types: STORED_TYPES })),
);
