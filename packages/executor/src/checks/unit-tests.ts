// Runs a model's unit tests, less those that have passed on this very SQL.
import { runUnitTest } from "@whorl/audit";
import {
  type Failure,
  isDataNode,
  isEphemeral,
  nodeFault,
  nodesIn,
  type ResultEntry,
  UNCHANGED,
  type UnitTestNode,
} from "@whorl/core";
import { runPythonModel } from "@whorl/materialize";
import { columnRenames, explainRefusal, Redirect, RenamedTable, surveyUnitTest } from "@whorl/survey";
import type { Session } from "@whorl/warehouse";
import { entryFor, failedEntry, failureOf, ifPossible } from "../failure.ts";
import { charging } from "../lifecycle/spending.ts";
import type { RunResults } from "../run-results.ts";
import type { Worker } from "../worker.ts";

/** A test that cannot run because of a mistake in its model points to that mistake. */
async function traced(worker: Worker, test: UnitTestNode, failure: Failure): Promise<Failure> {
  const { survey, session, request } = worker;
  const model = request.project.nodes.get(test.depends_on.nodes[0] ?? "");
  if (model?.resource_type !== "model" || worker.inTransaction) return failure;
  const error = await ifPossible(request, async () => {
    const query = await survey.define(model, { ...worker.surveyOptions(model), unselected: true });
    return explainRefusal(survey, session, query, failure.message);
  });
  return error ? failureOf(request, model, failure.phase, error) : failure;
}

/** A fixture cannot stand in for a relation inside a view or a function that the model names without `ref`. */
async function refuseRealReads({ survey, session, request }: Worker, test: UnitTestNode, sql: string): Promise<void> {
  const inputs = nodesIn(request.project, test.whorl.inputs).filter(isDataNode);
  const relations = inputs.filter((input) => !isEphemeral(input)).map((input) => request.renderer.resolve(input));
  const given = relations.map((relation) => ({ relation, kind: "table", rows: { table: relation } }) as const);
  const byKey = new Map(given.map((each) => [request.engine.dialect.key(each.relation), each]));
  const hidden = await new Redirect(survey, session, byKey).hiddenIn(sql);
  if (!hidden) return;
  const message = `Its model reads ${hidden.relation.identifier} through a view or a function, which shows the real rows and not the fixture`;
  throw nodeFault(test, "READS_REAL_TABLE", message, "Read that view with ref() or source(), and give it a fixture.");
}

/** A fixture for `this` has the columns that the model will find: under their new names. */
async function sessionFor({ survey, reads: { session }, request }: Worker, test: UnitTestNode): Promise<Session> {
  const model = request.project.nodes.get(test.depends_on.nodes[0] ?? "");
  if (model?.resource_type !== "model") return session;
  const renames = await columnRenames(session, request.engine.dialect, model);
  return new RenamedTable(survey, session, renames).through(session);
}

async function entryOf(worker: Worker, results: RunResults, node: UnitTestNode): Promise<ResultEntry> {
  const { survey, request } = worker;
  try {
    const surveyed = await surveyUnitTest(survey, node, worker.surveyOptions(node));
    const { action } = surveyed;
    if (action.kind === "skip") return { node, status: "pass", code: UNCHANGED, failures: 0, action };
    await worker.actFor(node);
    const outcome = await runUnitTest(node, {
      ...worker.checks,
      session: await sessionFor(worker, node),
      warehouse: worker.watcher.portFor(node),
      runPython: (...model) => runPythonModel({ ...request, session: worker.reads.session }, ...model),
    });
    if (outcome.status === "pass") await refuseRealReads(worker, node, outcome.compiled ?? "");
    results.remember(surveyed, outcome.status === "pass");
    const failure = outcome.status === "error" && outcome.failure && (await traced(worker, node, outcome.failure));
    return { node, action, ...outcome, ...(failure && entryFor(request, failure)) };
  } catch (error) {
    return { node, ...(await failedEntry(request, node, "unit test", error)) };
  }
}

/** Says whether all passed. As in dbt, one that cannot run at all leaves the rest skipped. */
export async function runUnitTests(
  worker: Worker,
  results: RunResults,
  tests: readonly UnitTestNode[],
): Promise<boolean> {
  let passed = true;
  let stopped = false;
  for (const node of tests) {
    if (results.isSettled(node.unique_id)) continue;
    const entry: ResultEntry =
      stopped || worker.request.signal.aborted
        ? { node, status: "skipped" }
        : await charging(worker, [node], () => entryOf(worker, results, node));
    results.settle(entry, worker.id);
    passed &&= entry.status === "pass";
    stopped ||= entry.status === "error";
  }
  return passed;
}
