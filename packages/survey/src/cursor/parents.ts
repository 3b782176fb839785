// The cursor models upstream of another: where they are finished, and what they have rewritten.
import { isEphemeral, type ModelNode, type Node } from "@whorl/core";
import { type CursorType, finishedWindows, hasCursor, type Window, writtenSince } from "@whorl/planner";
import type { SurveyScope } from "../scope.ts";
import type { Reader } from "../versions.ts";
import { type CursorMemory, memoryOf, readLog } from "./memory.ts";

export interface Upstream {
  readonly rewritten: readonly Window[];
  /** Of those behind a listed input. */
  readonly finished: readonly (readonly Window[])[];
  readonly seen: CursorMemory["parents"];
}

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

export async function upstreamOf(
  survey: SurveyScope,
  reader: Reader,
  model: { readonly node: Node; readonly type: CursorType; readonly listed: readonly string[] },
  seenBefore: CursorMemory["parents"],
): Promise<Upstream> {
  const { renderer, engine } = survey.context;
  const above = modelsFrom(survey, model.node.depends_on.nodes, hasCursor);
  const parents = above.filter(hasCursor);
  const listed = new Set(modelsFrom(survey, model.listed, hasCursor));
  const lags =
    parents.length > 0 &&
    (await anyLags(
      survey,
      reader,
      above.filter((node) => !hasCursor(node)),
    ));
  const upstream = { rewritten: [] as Window[], finished: [] as Window[][], seen: { ...seenBefore } };

  for (const parent of parents) {
    const relation = renderer.resolve(parent);
    const key = engine.dialect.key(relation);
    const memory = memoryOf(survey.state.record(relation));
    const log = memory?.type === model.type ? await readLog(survey, reader.session, relation, memory) : [];
    const before = seenBefore[key];
    if (before)
      upstream.rewritten = upstream.rewritten.concat(
        writtenSince(log, before.lineage === memory?.lineage ? before.seq : 0),
      );
    if (listed.has(parent) && log.length > 0) upstream.finished.push(finishedWindows(log));
    // What a lagging table has not passed on must be reopened again once it has.
    if (!lags) upstream.seen[key] = { lineage: memory?.lineage ?? "", seq: log.at(-1)?.seq ?? 0 };
    else upstream.seen[key] = before ?? { lineage: "", seq: 0 };
  }
  return upstream;
}
