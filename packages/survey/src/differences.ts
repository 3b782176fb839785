// How each node of a target differs from what that target's fingerprints record.
import { isCheck, type Node, WhorlError } from "@whorl/core";
import { type Difference, type Differences, differencesFrom, NEW } from "@whorl/planner";
import type { StateReader } from "@whorl/state";
import { STATE_TABLE } from "@whorl/warehouse";
import { surveyAudit, surveyUnitTest } from "./checks.ts";
import { isBuilt } from "./relation-index.ts";
import type { SurveyOptions, SurveyScope } from "./scope.ts";
import type { Survey } from "./survey.ts";

function requireRecords({ context: { project, engine }, relationIndex, state }: SurveyScope): void {
  const own = relationIndex.schemas.filter(relationIndex.isOwn);
  const unreadable = own.find((schema) => state.stateOf(schema) === "unreadable");
  const instead = "compare with a manifest instead, by --state DIR";
  if (unreadable) {
    const table = engine.dialect.name({
      database: unreadable.database,
      schema: unreadable.schema,
      identifier: STATE_TABLE,
    });
    throw new WhorlError(
      "NO_STATE",
      `state: needs the fingerprints of '${project.target.name}', and this connection cannot read ${table}.`,
      {
        hint: `Have its owner run: grant select on ${table} to <your role>. Or ${instead}.`,
      },
    );
  }
  if (own.some((schema) => state.stateOf(schema) === "read")) return;
  throw new WhorlError(
    "NO_STATE",
    `state: needs the fingerprints of '${project.target.name}', and this connection sees no ${STATE_TABLE} there.`,
    {
      hint: `Build that target with whorl once, grant select on that table if it is there, or ${instead}.`,
    },
  );
}

async function differencesOfNode(
  survey: Survey<StateReader>,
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
  const { definition, grantsHash, rendered, record, existing } = await survey.define(node, options);
  return differencesFrom(existing && record, {
    definition,
    grantsHash,
    isVolatile: rendered?.reads.volatile !== undefined,
  });
}

/** An ephemeral model or a source has no record: a change in it shows in the SQL of its readers. */
export async function differencesOf(survey: Survey<StateReader>, options: SurveyOptions): Promise<Differences> {
  requireRecords(survey);
  const all = new Map<string, readonly Difference[]>();
  for (const [id, node] of survey.context.project.nodes) {
    // What the other target cannot render, it has not built.
    const found = await differencesOfNode(survey, node, options).catch((error: unknown): Difference[] => {
      if (error instanceof WhorlError) return ["body"];
      throw error;
    });
    if (found.length > 0) all.set(id, found);
  }
  return all;
}
