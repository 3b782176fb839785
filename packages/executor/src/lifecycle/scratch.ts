// The names of staging and delta tables, and the removal of those that an earlier build left.
import { type Relation, scratchPrefix } from "@whorl/core";
import type { Worker } from "../worker.ts";

function prefixOf({ request: { hash, engine } }: Worker, relation: Relation): string {
  return scratchPrefix(hash, engine.dialect.key(relation));
}

/** A name that belongs to this relation and to this invocation alone. */
export function scratchName(worker: Worker, relation: Relation, role: string): Relation {
  const { hash, invocationId } = worker.request;
  return { ...relation, identifier: `${prefixOf(worker, relation)}${role}_${hash(invocationId).slice(0, 8)}` };
}

export function leftoversOf(worker: Worker, relation: Relation): Relation[] {
  const own = worker.survey.state.scratchTables(relation);
  if (own.length === 0) return [];
  const prefix = prefixOf(worker, relation);
  return own.filter(({ identifier }) => identifier.startsWith(prefix));
}

/** On a shared engine, call it under the relation's lock: without it, they may be another build's live tables. */
export async function dropLeftovers(worker: Worker, relation: Relation): Promise<void> {
  const mine = scratchName(worker, relation, "").identifier.slice(-8);
  for (const table of leftoversOf(worker, relation)) {
    const isTable = worker.survey.state.entry(table)?.kind === "table";
    if (isTable && !table.identifier.endsWith(mine)) await worker.session.drop(table, "table");
  }
}
