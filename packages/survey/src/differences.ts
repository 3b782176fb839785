// How each node of a target differs from what that target's fingerprints record.
import { isCheck, type Node, nodesIn, unlessRefused, WhorlError } from "@whorl/core";
import { type Difference, type Differences, differencesFrom, NEW } from "@whorl/planner";
import { type ReadSession, STATE_TABLE } from "@whorl/warehouse";
import { surveyAudit, surveyUnitTest } from "./checks.ts";
import { define } from "./define.ts";
import { missingGrants } from "./missing-grants.ts";
import { isBuilt } from "./relation-index.ts";
import type { SurveyOptions, SurveyScope } from "./scope.ts";

async function requireRecords(survey: SurveyScope, session: ReadSession): Promise<void> {
  const { context, relationIndex, state } = survey;
  const own = relationIndex.schemas.filter(relationIndex.isOwn);
  const refusal = (fault: string, cure: string): WhorlError => {
    const message = `state: needs the fingerprints of '${context.project.target.name}', and this connection ${fault}.`;
    return new WhorlError("NO_STATE", message, { hint: `${cure} compare with a manifest instead, by --state DIR.` });
  };
  const missing = await missingGrants(survey, session, own);
  if (missing) throw refusal(missing.fault, `${missing.cure}\nOr`);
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
  await requireRecords(survey, options.session);
  const all = new Map<string, readonly Difference[]>();
  for (const node of nodesIn(survey.context.project, ids)) {
    // What the other target cannot render, it has not built.
    const found = (await unlessRefused(differencesOfNode(survey, node, options))) ?? ["body"];
    if (found.length > 0) all.set(node.unique_id, found);
  }
  return all;
}
