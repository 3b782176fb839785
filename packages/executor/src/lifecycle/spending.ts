// What each node's statements have cost in this run, on an engine that bills for them.
import { isCheck, isDataNode, type Node, type NodeResult, perObject, relationOf, UNCHANGED } from "@whorl/core";
import type { Survey } from "@whorl/survey";
import type { Engine, Session } from "@whorl/warehouse";
import type { Worker } from "../worker.ts";
import { timing } from "./timing.ts";

/** By the node's unique id. */
const amountsOf = perObject((_engine: Engine) => new Map<string, number>());
/** How much of a session's running total has been put down to nodes. */
const chargedOf = perObject((_session: Session) => ({ amount: 0 }));

/**
 * Puts down to the nodes, in equal shares, what `work` spends on the worker's session, and to each the time that it takes.
 * Where calls are nested, as for the audits of a batch, the inner one's nodes bear both.
 */
export async function charging<T>(worker: Worker, nodes: readonly Node[], work: () => Promise<T>): Promise<T> {
  const { session, request } = worker;
  if (!request.engine.can.billing) return timing(worker, nodes, work);
  const [amounts, charged] = [amountsOf(request.engine), chargedOf(session)];
  const uncharged = (): number => (session.spent ?? 0) - charged.amount;
  const before = uncharged();
  try {
    return await timing(worker, nodes, work);
  } finally {
    const amount = Math.max(uncharged() - before, 0);
    charged.amount += amount;
    for (const { unique_id: id } of nodes) amounts.set(id, (amounts.get(id) ?? 0) + amount / nodes.length);
  }
}

/** So far, in the engine's unit. Undefined where it has none, or the node has not had its turn. */
export function spentOn(engine: Engine, { unique_id: id }: Node): number | undefined {
  return amountsOf(engine).get(id);
}

function lastAmount({ state, relationIndex }: Survey, node: Node): number | undefined {
  if (isCheck(node)) return state.lastRun(relationIndex.home, node)?.cost;
  return isDataNode(node) ? state.record(relationOf(node))?.cost : undefined;
}

/** The result with what it cost, and for an unchanged node, what it cost when it last ran. */
export function withCosts(engine: Engine, survey: Survey, result: NodeResult): NodeResult {
  const unit = engine.can.billing?.unit;
  if (!unit) return result;
  const last = result.code === UNCHANGED ? lastAmount(survey, result.node) : undefined;
  const cost = { unit, amount: spentOn(engine, result.node) ?? 0 };
  return { ...result, cost, lastCost: last === undefined ? undefined : { unit, amount: last } };
}
