// The facts that `define` would give, for a node whose key is the same and whose record has its definition.
import type { DataNode } from "@whorl/core";
import type { NodeFacts } from "@whorl/planner";
import { lookUp } from "./define.ts";
import { grantsAndCommentsHash } from "./grants-and-comments.ts";
import type { Template } from "./keys.ts";
import type { Reading } from "./node-inputs.ts";
import type { SurveyOptions, SurveyScope } from "./scope.ts";

const NO_HOOKS = { before: [], after: [], changesScope: false };

/** They serve only to decide on a skip: what a write needs is left blank. */
export async function redefine(
  survey: SurveyScope,
  node: DataNode,
  { definition: hash, sql, footprints, refs, hooks = NO_HOOKS, incremental: wasIncremental }: Template,
  options: SurveyOptions,
): Promise<(Omit<NodeFacts, "inputs" | "readsItself"> & Reading) | undefined> {
  const { invocation, existing, record, relationStatus, incremental } = await lookUp(survey, node, options);
  if (record?.definition !== hash || incremental !== wasIncremental) return undefined;
  return {
    node,
    invocation,
    existing,
    record,
    relationStatus,
    incremental,
    definition: { hash, parts: record.parts, origins: record.origins },
    rendered: sql === undefined ? undefined : { sql },
    footprint: footprints[0],
    refs,
    hooks: { ...hooks, writesRows: false },
    grantsHash: grantsAndCommentsHash(node, survey.context.hash),
    label: survey.relationIndex.label,
    unknowns: [],
    isCustom: false,
    storedSql: undefined,
    hasOnTableExists: false,
    tableName: "",
  };
}
