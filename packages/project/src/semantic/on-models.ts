// The YAML of dbt 1.12, where a model is its own semantic model. It is put into the words of `semantic_models`.
import type { JsonObject } from "@whorl/core";
import type { Entry } from "../files/entry.ts";
import { metaOf } from "../nodes/columns.ts";
import type { Patch } from "../nodes/patches.ts";
import type { Parse } from "../parse-context.ts";
import { withOnlyKeys } from "./fields.ts";
import type { SemanticDraft } from "./semantic-models.ts";

const ENTITY_KEYS = "name type description label config";
const DIMENSION_KEYS = `${ENTITY_KEYS} is_partition validity_params`;

/** A column's `entity` or `dimension`, which is a type or a mapping. What it does not say is the column's. */
function onColumn(column: Entry, key: string, keys: string): Entry {
  const isBare = typeof column.get(key) === "string";
  const own = isBare ? column.emptyItem(key, 0).with({ type: column.get(key) }) : withOnlyKeys(column.child(key), keys);
  const columnName = column.required("name");
  const name = own.text("name") ?? columnName;
  return own.with({
    ...own.value,
    name,
    expr: name === columnName ? null : columnName,
    description: own.get("description") ?? column.get("description") ?? null,
    config: { meta: { ...metaOf(column), ...metaOf(own) } },
  });
}

/** `timed` is the entry that has the `granularity`: the dimension's column, or a derived dimension itself. */
function withTimeParams(dimension: Entry, timed: Entry): Entry {
  const { granularity: _granularity, validity_params, ...rest } = dimension.value;
  const time_granularity = timed.text("granularity");
  if (time_granularity) return dimension.with({ ...rest, type_params: { time_granularity, validity_params } });
  const isTime = timed !== dimension && dimension.text("type")?.toLowerCase() === "time";
  if (isTime || validity_params) {
    const message = `'${timed.required("name")}' is a time dimension, so it needs a 'granularity'`;
    timed.fail("name", message, "For example: granularity: day.");
  }
  return dimension.with(rest);
}

function derived(model: Entry, key: string, keys: string): Entry[] {
  const entries = withOnlyKeys(model.child("derived_semantics"), "entities dimensions").children(key);
  return entries.map((entry) => withOnlyKeys(entry, keys).with({ ...entry.value, expr: entry.required("expr") }));
}

/** Undefined unless the model's `semantic_model` is true, or a mapping that is not disabled. */
export function draftOnModel({ problems }: Parse, patch: Patch): SemanticDraft | undefined {
  const { declared, columns } = patch;
  const model = declared.entry;
  if (!model.get("semantic_model")) return undefined;
  const own = model.get("semantic_model") === true ? model.with({}) : model.child("semantic_model");
  if (withOnlyKeys(own, "name enabled group config").flag("enabled") === false) return undefined;
  if (patch.version !== undefined) {
    const text = `'semantic_model' is ignored, as '${declared.name}' has versions. List it under 'semantic_models'.`;
    problems.warn("SemanticValidationFailure", text, model.placeOf("semantic_model"), { grade: "typo" });
    return undefined;
  }
  const config: JsonObject = {
    ...withOnlyKeys(own.child("config"), "meta").value,
    ...(own.get("group") && { group: own.get("group") }),
  };
  const entry = model.with({
    model: `ref('${declared.name}')`,
    description: model.get("description"),
    primary_entity: model.get("primary_entity"),
    defaults: { agg_time_dimension: model.get("agg_time_dimension") },
    config,
  });
  const having = (key: string): Entry[] => columns.filter((column) => column.get(key) !== undefined);
  return {
    declared: { ...declared, name: own.text("name") ?? declared.name, entry },
    entities: [
      ...having("entity").map((column) => onColumn(column, "entity", ENTITY_KEYS)),
      ...derived(model, "entities", `${ENTITY_KEYS} expr`),
    ],
    dimensions: [
      ...having("dimension").map((column) => withTimeParams(onColumn(column, "dimension", DIMENSION_KEYS), column)),
      ...derived(model, "dimensions", `${DIMENSION_KEYS} expr granularity`).map((each) => withTimeParams(each, each)),
    ],
    measures: [],
  };
}
