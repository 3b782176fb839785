// The cursor models upstream of another: where they are finished, and what they have rewritten.
import { isEphemeral, type ModelNode, type Node } from "@whorl/core";
import { type CursorMemory, type CursorParent, hasCursor, memoryOf, type Upstream, upstreamOf } from "@whorl/planner";
import type { SurveyScope } from "../scope.ts";
import type { Reader } from "../versions.ts";
import type { CursorModel } from "./columns.ts";
import { readLog } from "./table.ts";

/** The models among `ids` and above them, as far as the first that `stops`, which is included. */
function modelsFrom(survey: SurveyScope, ids: readonly string[], stops: (node: Node) => boolean): ModelNode[] {
  const reached = new Set(ids);
  const models: ModelNode[] = [];
  for (const id of reached) {
    const node = survey.context.project.nodes.get(id);
    if (node?.resource_type !== "model") continue;
    models.push(node);
    if (!stops(node)) for (const parent of node.depends_on.nodes) reached.add(parent);
  }
  return models;
}

export function inlinedHash(survey: SurveyScope, node: Node): string {
  const inlined = modelsFrom(survey, node.depends_on.nodes, (each) => !isEphemeral(each)).filter(isEphemeral);
  return survey.context.hash(
    inlined
      .map(({ raw_code }) => raw_code)
      .sort()
      .join("\0"),
  );
}

/** Whether a table on the way has yet to take in its own inputs' changes. */
async function anyLags(survey: SurveyScope, reader: Reader, between: readonly ModelNode[]): Promise<boolean> {
  for (const node of between) {
    const record = isEphemeral(node) ? undefined : survey.state.record(survey.context.renderer.resolve(node));
    if (record?.kind !== "table") continue;
    const { versions } = await survey.versions.gather(reader, [], node.depends_on.nodes);
    if (Object.entries(versions).some(([key, version]) => (record.inputs[key] ?? version) !== version)) return true;
  }
  return false;
}

export async function surveyUpstream(
  survey: SurveyScope,
  reader: Reader,
  model: CursorModel & { readonly listed: readonly { readonly id: string }[] },
  seenBefore: CursorMemory["parents"],
): Promise<Upstream> {
  const { renderer, engine } = survey.context;
  const above = modelsFrom(survey, model.node.depends_on.nodes, hasCursor);
  const listedIds = model.listed.map(({ id }) => id);
  const listed = modelsFrom(survey, listedIds, hasCursor);
  const parents: CursorParent[] = [];
  for (const parent of above.filter(hasCursor)) {
    const relation = renderer.resolve(parent);
    const memory = memoryOf(survey.state.record(relation));
    const log = memory?.type === model.type ? await readLog(survey, reader.session, relation, memory) : [];
    const isListed = listed.includes(parent);
    parents.push({ key: engine.dialect.key(relation), lineage: memory?.lineage, log, isListed });
  }
  const between = above.filter((node) => !hasCursor(node));
  return upstreamOf(parents, seenBefore, parents.length > 0 && (await anyLags(survey, reader, between)));
}
