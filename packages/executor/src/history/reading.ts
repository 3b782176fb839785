// Reads a target's history from the warehouse alone.
import { type Builder, builderOf, didYouMean, type Schema, unlessRefused, WhorlError } from "@whorl/core";
import {
  type HistoryStep,
  type PastWrites,
  runsOf,
  type StepDetail,
  stepsBy,
  tableStateOf,
  withoutAborted,
} from "@whorl/planner";
import { HistoryStore } from "@whorl/state";
import { HISTORY_TABLE, StatementError, schemasWith } from "@whorl/warehouse";
import type { Request } from "../request.ts";
import { type Worker, withWorker } from "../worker.ts";
import { presentState } from "./table-state.ts";

/** Whether a user's word names the node with this unique id: `orders`, `shop.orders`, `raw.events` or `source:raw.events`. */
export function namesNode(word: string, id: string): boolean {
  const [type, ...parts] = id.toLowerCase().split(".");
  const names = [parts.join("."), parts.slice(1).join(".")];
  return [id.toLowerCase(), ...names, ...names.map((name) => `${type}:${name}`)].includes(word.toLowerCase());
}

export class TargetHistory {
  private constructor(
    private readonly worker: Worker,
    readonly builder: Builder,
    private readonly stores: readonly HistoryStore[],
    /** When each run first wrote, the latest first. */
    readonly starts: readonly { readonly run: string; readonly from: number }[],
  ) {}

  /** It finds the schemas by itself, since the project may have changed. */
  static async open(worker: Worker): Promise<TargetHistory> {
    const { request, survey, session } = worker;
    const { dialect } = request.engine;
    const builder = builderOf(request.project, undefined);
    const known: Schema[] = [
      survey.relationIndex.home,
      ...survey.relationIndex.schemas.filter(survey.relationIndex.isOwn),
    ];
    const own = new Set(known.map(dialect.schemaKey));
    const [stores, starts] = [[] as HistoryStore[], new Map<string, number>()];
    for (const schema of await schemasWith(session, known.map(dialect.schemaOf), HISTORY_TABLE)) {
      const store = new HistoryStore(session, dialect, schema);
      const reading = store.runs(builder);
      const runs =
        (await (own.has(dialect.schemaKey(schema)) ? reading : unlessRefused(reading, StatementError))) ?? [];
      for (const { run, from } of runs) starts.set(run, Math.min(from, starts.get(run) ?? Infinity));
      if (runs.length > 0) stores.push(store);
    }
    const sorted = [...starts].map(([run, from]) => ({ run, from })).sort((a, b) => b.from - a.from);
    return new TargetHistory(worker, builder, stores, sorted);
  }

  async #fromAll<T>(read: (store: HistoryStore) => Promise<Iterable<T>>): Promise<T[]> {
    const all: T[][] = [];
    for (const store of this.stores) all.push([...(await read(store))]);
    return all.flat();
  }

  /** The unique ids of all the nodes that it has. */
  nodes(): Promise<string[]> {
    return this.#fromAll((store) => store.nodes(this.builder));
  }

  /** Throws unless the word names one. */
  async nodesNamed(word: string): Promise<string[]> {
    const [all, { nodes, target }] = [await this.nodes(), this.worker.request.project];
    const named = [...all, ...nodes.keys()].filter((id) => namesNode(word, id));
    if (named.length > 0) return named;
    const names = all.map((id) => id.split(".").slice(2).join("."));
    throw new WhorlError(
      "NO_SUCH_NODE",
      `Neither the project nor the history of '${target.name}' has a node '${word}'.`,
      {
        hint: didYouMean(word, names),
      },
    );
  }

  /**
   * Each relation's steps, in order: all that kept a way back, and the others that came `since` then or belong to one of the
   * `nodes`. A write that stopped before it changed anything is left out.
   */
  async steps(since: number, nodes?: readonly string[]): Promise<HistoryStep[][]> {
    const { survey, session, checks } = this.worker;
    const found = await this.#fromAll((store) => store.steps(this.builder, since, nodes));
    const all: HistoryStep[][] = [];
    for (const steps of stepsBy(found, ({ relation }) => checks.dialect.key(relation))) {
      const last = steps.findLast(({ undo }) => undo);
      if (last) await survey.state.load(session, [last.relation]);
      const record = last && survey.state.record(last.relation);
      // The status may take a scan, and matters here only after a write that has no record.
      const isOpen = last && record?.lastStep !== last.id;
      all.push(
        withoutAborted(
          steps,
          isOpen ? await presentState(this.worker, last.relation) : tableStateOf("recorded", record),
        ),
      );
    }
    return all;
  }

  /** By step. */
  async details(steps: readonly HistoryStep[]): Promise<Map<string, StepDetail>> {
    if (steps.length === 0) return new Map();
    const since = steps.reduce((least, { at }) => Math.min(least, at), Infinity);
    const nodes = [...new Set(steps.map(({ node }) => node))];
    return new Map(await this.#fromAll((store) => store.details(this.builder, since, nodes)));
  }
}

/** The latest runs first. With a `name`, only what they did to that node. */
export function readRuns(request: Request, limit: number, name?: string): Promise<PastWrites[]> {
  return withWorker(request, async (worker) => {
    const history = await TargetHistory.open(worker);
    const nodes = name === undefined ? undefined : await history.nodesNamed(name);
    // The rows that a table loses are those of the write before.
    const since = nodes ? Date.now() : (history.starts[2 * limit]?.from ?? 0);
    const relations = await history.steps(since, nodes);
    const own = relations.map((steps) => steps.filter(({ node }) => nodes?.includes(node) ?? true));
    return runsOf(own, Date.now()).slice(0, limit);
  });
}
