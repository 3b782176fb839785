// Which nodes hand the order of their inputs' rows on to a descendant that depends on it.
import {
  type DataNode,
  graphOf,
  isDataNode,
  isEphemeral,
  isLoaded,
  isPythonModel,
  type Node,
  nodesIn,
  once,
  unlessRefused,
} from "@whorl/core";
import { type Footprint, ORDER_INPUT } from "@whorl/planner";
import { hashSql, readSql } from "./reading.ts";
import type { SurveyScope } from "./scope.ts";

type OrderFacts = Pick<Footprint, "readsOrder" | "sorts">;

export class OrderReaders {
  readonly #takesOrder = new Map<string, Promise<OrderFacts>>();
  /** The nodes of which it is known that they need no order of their parents' rows. */
  readonly #indifferent = new Set<Node>();

  constructor(private readonly survey: SurveyScope) {}

  /** By id. A node that names a table without `ref` is known by its record. */
  readonly #readers = once(() => {
    const { context, state, relationIndex } = this.survey;
    const readers = new Map([...graphOf(context.project.nodes).children].map(([id, ids]) => [id, new Set(ids)]));
    for (const node of relationIndex.owners()) {
      for (const key of Object.keys(state.record(context.renderer.resolve(node))?.inputs ?? {}))
        readers.get(relationIndex.owner(key)?.unique_id ?? "")?.add(node.unique_id);
    }
    return readers;
  });

  /** Its parents are not built yet, so a template that queries is judged by its last build, or else feared to read the order. */
  async #inspect(node: DataNode): Promise<OrderFacts> {
    const { context, state, keys } = this.survey;
    if (isLoaded(node)) return {};
    if (isPythonModel(node)) return { readsOrder: true };
    const record = isEphemeral(node) ? undefined : state.record(context.renderer.resolve(node));
    if (record && ORDER_INPUT in record.inputs) return { readsOrder: true };
    const isIncremental = node.config.materialized === "incremental";
    const kept = isIncremental ? undefined : keys.get(node)?.footprints[0];
    if (kept) return kept;
    const branches: OrderFacts[] = [];
    for (const incremental of isIncremental ? [false, true] : [false]) {
      const rendered = await unlessRefused(context.renderer.render(node, { incremental, silent: true }));
      const isAsRecorded = (): boolean => isEphemeral(node) || record?.origins.code === hashSql(context, node.raw_code);
      branches.push(rendered ? readSql(context, rendered.sql).footprint : isAsRecorded() ? {} : { readsOrder: true });
    }
    return branches.find(({ readsOrder }) => readsOrder) ?? branches.find(({ sorts }) => !sorts) ?? { sorts: true };
  }

  #readersOf({ unique_id: id }: Node): DataNode[] {
    return nodesIn(this.survey.context.project, this.#readers().get(id) ?? []).filter(isDataNode);
  }

  /** Whether a descendant depends on the order of the node's rows, with no node in between that sorts them. */
  async existFor(node: Node): Promise<boolean> {
    const reached = new Set(this.#readersOf(node));
    for (const reader of reached) {
      if (this.#indifferent.has(reader)) continue;
      const inspecting = this.#takesOrder.get(reader.unique_id) ?? this.#inspect(reader);
      this.#takesOrder.set(reader.unique_id, inspecting);
      const { readsOrder, sorts } = await inspecting;
      if (readsOrder) return true;
      for (const next of sorts ? [] : this.#readersOf(reader)) reached.add(next);
    }
    for (const reader of reached) this.#indifferent.add(reader);
    return false;
  }
}
