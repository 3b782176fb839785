// The cursor models upstream of another: where they are finished, and what they have rewritten.
import { isEphemeral, type ModelNode, type Node } from "@whorl/core";
import { type CursorMemory, type CursorParent, hasCursor, memoryOf, type Upstream, upstreamOf } from "@whorl/planner";
import type { CursorScope } from "./scope.ts";
import { readLog } from "./table.ts";

/** The models among `ids` and above them, as far as the first that `stops`, which is included. */
export function modelsFrom(
  scope: Pick<CursorScope, "context">,
  ids: readonly string[],
  stops: (node: Node) => boolean,
): ModelNode[] {
  const reached = new Set(ids);
  const models: ModelNode[] = [];
  for (const id of reached) {
    const node = scope.context.project.nodes.get(id);
    if (node?.resource_type !== "model") continue;
    models.push(node);
    if (!stops(node)) for (const parent of node.depends_on.nodes) reached.add(parent);
  }
  return models;
}

export function inlinedHash(scope: Pick<CursorScope, "context" | "node">): string {
  const inlined = modelsFrom(scope, scope.node.depends_on.nodes, (each) => !isEphemeral(each)).filter(isEphemeral);
  const texts = inlined.map(({ raw_code }) => raw_code);
  return scope.context.hash(texts.sort().join("\0"));
}

/** Whether a table on the way has yet to take in its own inputs' changes. */
async function anyLags(scope: CursorScope, between: readonly ModelNode[]): Promise<boolean> {
  for (const node of between) {
    const record = isEphemeral(node) ? undefined : scope.state.record(scope.context.renderer.resolve(node));
    if (record?.kind !== "table") continue;
    const { versions } = await scope.versions.gather(scope, [], node.depends_on.nodes);
    if (Object.entries(versions).some(([key, version]) => (record.inputs[key] ?? version) !== version)) return true;
  }
  return false;
}

export async function surveyUpstream(
  scope: CursorScope,
  listedIds: readonly string[],
  seenBefore: CursorMemory["parents"] = {},
): Promise<Upstream> {
  const { renderer, engine } = scope.context;
  const above = modelsFrom(scope, scope.node.depends_on.nodes, hasCursor);
  const listed = modelsFrom(scope, listedIds, hasCursor);
  const parents: CursorParent[] = [];
  for (const parent of above.filter(hasCursor)) {
    const relation = renderer.resolve(parent);
    const memory = memoryOf(scope.state.record(relation));
    const log = memory?.type === scope.type ? await readLog(scope, relation, memory) : [];
    const isListed = listed.includes(parent);
    parents.push({ key: engine.dialect.key(relation), lineage: memory?.lineage, log, isListed });
  }
  const between = above.filter((node) => !hasCursor(node));
  return upstreamOf(parents, seenBefore, parents.length > 0 && (await anyLags(scope, between)));
}
