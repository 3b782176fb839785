// Semantic models, and the metrics that their measures ask for.
import type { Entry } from "../files/entry.ts";
import type { Declared } from "../files/properties.ts";
import { callsUnder, declaredNode } from "../nodes/declared-node.ts";
import type { Docs } from "../nodes/docs.ts";
import type { Parse, Unlinked } from "../parse-context.ts";
import {
  type Dimension,
  dimensionOf,
  type Element,
  type Entity,
  entityOf,
  type Measure,
  measureOf,
} from "./elements.ts";
import { exprOf, withOnlyKeys } from "./fields.ts";

/** A semantic model's entries, as they are spelt under `semantic_models`. */
export interface SemanticDraft {
  readonly declared: Declared;
  readonly entities: readonly Entry[];
  readonly dimensions: readonly Entry[];
  readonly measures: readonly Entry[];
}

export interface SemanticModel {
  readonly node: Unlinked;
  readonly label: string | null;
  readonly primaryEntity: string | null;
  /** The default `agg_time_dimension`. */
  readonly timeDimension: string | null;
  readonly entities: readonly Entity[];
  readonly dimensions: readonly Dimension[];
  readonly measures: readonly Measure[];
}

export function listedDraft(declared: Declared): SemanticDraft {
  const keys = "name model description label config defaults primary_entity entities dimensions measures";
  const entry = withOnlyKeys(declared.entry, keys);
  const [entities, dimensions] = [entry.children("entities"), entry.children("dimensions")];
  return { declared, entities, dimensions, measures: entry.children("measures") };
}

export function semanticModel(parse: Parse, draft: SemanticDraft, docs: Docs): SemanticModel {
  const { entry, pkg } = draft.declared;
  const base = declaredNode(parse, "semantic_model", draft.declared, docs);
  const owner = { meta: base.meta, describe: (each: Entry): string => docs.describe(pkg, each).description };
  const model = {
    label: entry.text("label") ?? null,
    primaryEntity: entry.text("primary_entity") ?? null,
    timeDimension: withOnlyKeys(entry.child("defaults"), "agg_time_dimension").text("agg_time_dimension") ?? null,
    entities: draft.entities.map((each) => entityOf(each, owner)),
    dimensions: draft.dimensions.map((each) => dimensionOf(each, owner)),
    measures: draft.measures.map((each) => measureOf(each, owner)),
  };
  const unplaced = (elements: readonly Element[]): object[] => elements.map(({ place: _place, ...rest }) => rest);
  const details = {
    model: entry.required("model"),
    node_relation: null,
    label: model.label,
    defaults: entry.get("defaults") ? { agg_time_dimension: model.timeDimension } : null,
    entities: unplaced(model.entities),
    measures: unplaced(model.measures),
    dimensions: unplaced(model.dimensions),
    primary_entity: model.primaryEntity,
  };
  return { ...model, node: { ...base, ...details, refs: callsUnder(parse, base, entry, "model").refs } };
}

/** A measure with `create_metric` is also a simple metric of its name. */
export function impliedMetrics({ declared, measures }: SemanticDraft, { node }: SemanticModel): Declared[] {
  return measures
    .filter((measure) => measure.flag("create_metric"))
    .map((measure) => {
      const name = measure.required("name");
      const entry = measure.with({
        name,
        label: measure.text("label") ?? name,
        description: measure.text("description") ?? `Metric created from measure ${name}`,
        type: "simple",
        type_params: { measure: name, expr: exprOf(measure) ?? name },
        config: { enabled: node.config.enabled, meta: node.meta },
      });
      return { ...declared, name, entry };
    });
}
