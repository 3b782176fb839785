// How each node of a target differs from what that target's fingerprints record.
import { isCheck, type Node, nodesIn, unlessRefused, WhorlError } from "@whorl/core";
import { type Difference, type Differences, differencesFrom, NEW } from "@whorl/planner";
import { STATE_TABLE } from "@whorl/warehouse";
import { surveyAudit, surveyUnitTest } from "./checks.ts";
import { define } from "./define.ts";
import { isBuilt } from "./relation-index.ts";
import type { SurveyOptions, SurveyScope } from "./scope.ts";

function requireRecords({ context: { project, engine }, relationIndex, state }: SurveyScope): void {
  const own = relationIndex.schemas.filter(relationIndex.isOwn);
  const unreadable = own.find((schema) => state.stateOf(schema) === "unreadable");
  const refusal = (fault: string, cure: string): WhorlError => {
    const message = `state: needs the fingerprints of '${project.target.name}', and this connection ${fault}.`;
    return new WhorlError("NO_STATE", message, { hint: `${cure} compare with a manifest instead, by --state DIR.` });
  };
  if (unreadable) {
    const { database, schema } = unreadable;
    const table = engine.dialect.name({ database, schema, identifier: STATE_TABLE });
    throw refusal(`cannot read ${table}`, `Have its owner run: grant select on ${table} to <your role>. Or`);
  }
  if (own.some((schema) => state.stateOf(schema) === "read")) return;
  const cure = "Build that target with whorl once, grant select on that table if it is there, or";
  throw refusal(`sees no ${STATE_TABLE} there`, cure);
}

async function differencesOfNode(
  survey: SurveyScope,
  node: Node,
  options: SurveyOptions,
): Promise<readonly Difference[]> {
  if (isCheck(node)) {
    const last = survey.state.lastRun(survey.relationIndex.home, node);
    if (!last) return NEW;
    const now = await (node.resource_type === "test"
      ? surveyAudit(survey, node, options)
      : surveyUnitTest(survey, node, options));
    return now.definition === last.definition ? [] : ["body"];
  }
  if (!isBuilt(node) || node.resource_type === "source") return [];
  return differencesFrom(await define(survey, node, options));
}

/** An ephemeral model or a source has no record: a change in it shows in the SQL of its readers. */
export async function differencesOf(
  survey: SurveyScope,
  options: SurveyOptions,
  ids: Iterable<string>,
): Promise<Differences> {
  requireRecords(survey);
  const all = new Map<string, readonly Difference[]>();
  for (const node of nodesIn(survey.context.project, ids)) {
    // What the other target cannot render, it has not built.
    const found = (await unlessRefused(differencesOfNode(survey, node, options))) ?? ["body"];
    if (found.length > 0) all.set(node.unique_id, found);
  }
  return all;
}
