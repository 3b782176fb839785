// What a model's view can become when the columns beneath it change, on an engine that has fixed its columns.
import { MASKED, type Node, type Relation, relationOf, WhorlError } from "@whorl/core";
import { StatementError } from "@whorl/warehouse";
import type { Worker } from "../worker.ts";

/** First the SQL that it was built from, whose `*` may now mean other columns; then, if its turn is to come, its new SQL. */
export async function* viewQueries(worker: Worker, view: Relation): AsyncGenerator<string> {
  const { request, survey, session, watcher } = worker;
  const { key } = request.engine.dialect;
  const node = survey.directory.owner(key(view));
  const isStored = (each: Node): boolean => each.resource_type === "test" && key(relationOf(each)) === key(view);
  // A view of an audit's failures is made anew by the audit's next run.
  if (!node && [...request.project.nodes.values()].some(isStored)) yield "select 1 as superseded where false";
  if (node?.resource_type !== "model") return;
  const row = survey.ledger.rowOf(view);
  const recorded = row?.node === node.unique_id ? await survey.ledger.store.sqlOf(session, row) : undefined;
  survey.ledger.doubt(view);
  if (recorded && !recorded.includes(MASKED)) yield recorded;
  if (!survey.directory.isPending(node.unique_id)) return;
  const options = { warehouse: watcher.portFor(node), empty: request.invocation.empty, silent: true };
  const rendered = await request.renderer.render(node, options).catch((error: unknown) => {
    if (!(error instanceof WhorlError) || error instanceof StatementError) throw error;
  });
  if (rendered) yield rendered.sql;
}
