// The semantic layer, from both kinds of YAML. whorl queries none of it, but selects it and puts it in the artifacts.
import type { Properties } from "../files/properties.ts";
import type { Docs } from "../nodes/docs.ts";
import type { Patch } from "../nodes/patches.ts";
import type { Parse } from "../parse-context.ts";
import { type Metric, type MetricDraft, readMetrics } from "./metrics.ts";
import { draftOnModel } from "./on-models.ts";
import { type SavedQuery, savedQuery } from "./saved-queries.ts";
import { impliedMetrics, listedDraft, type SemanticModel, semanticModel } from "./semantic-models.ts";

export interface SemanticLayer {
  readonly models: readonly SemanticModel[];
  readonly metrics: readonly Metric[];
  readonly queries: readonly SavedQuery[];
}

/** `patches` are those of the project's models. */
export function readSemanticLayer(
  parse: Parse,
  properties: Properties,
  patches: ReadonlySet<Patch>,
  docs: Docs,
): SemanticLayer {
  const { problems } = parse;
  const drafts: MetricDraft[] = [...properties.metrics];
  const declaredNames = new Set(drafts.map(({ name }) => name));
  const listed = problems.each(properties.semantic_models, (declared) => {
    const draft = listedDraft(declared);
    const model = semanticModel(parse, draft, docs);
    drafts.push(...impliedMetrics(draft, model).filter(({ name }) => !declaredNames.has(name)));
    return model;
  });
  const onModels = problems.each(patches, (patch) => {
    const draft = draftOnModel(parse, patch);
    if (!draft) return [];
    const model = semanticModel(parse, draft, docs);
    const { declared } = patch;
    for (const entry of declared.entry.children("metrics"))
      drafts.push({ ...declared, name: entry.required("name"), entry, model });
    return model;
  });
  const models = [...listed, ...onModels];
  return {
    models,
    metrics: readMetrics(parse, drafts, models, docs),
    queries: problems.each(properties.saved_queries, (declared) => savedQuery(parse, declared, docs)),
  };
}
